// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFASTWALK_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFASTWALK_HPP

#include "heapsampler/sampling/heapSamplerCallSites.hpp"
#include "heapsampler/sampling/heapSamplerFootprints.hpp"

// What a walk has found: the outermost `kept` frames of the last stack, and above them `ids`.
struct HeapSampler::Found {
  uint kept;
  uint count;
  uint32_t ids[max_depth + 1 + UINT8_MAX]; // innermost first; a call site's are copied whole, hence the slack
};

#if defined(AMD64) && !defined(ZERO)

// Follows physical frames as frame::sender does, but decodes nothing twice (CallSites) and stops
// where the stack is unchanged (Footprints). It gives way to the portable walk for anything unusual.
class HeapSampler::FastWalk {
  using Entry = FrameCache::Entry;
  using Kind = FrameCache::Kind;

  CallSites _call_sites;
  const uint _max_depth;
  Footprints _footprints;

  inline bool take_frames(const Entry& entry, uint32_t* ids, uint& count) const;
  inline const Entry& frozen_compiled_frame(const intptr_t* sp, address pc);
  bool walk_frozen(JavaThread* thread, Found& found);
  bool walk_compiled_chunk(stackChunkOop chunk, Found& found);
  bool walk_mixed_chunk(stackChunkOop chunk, Found& found);

public:
  FastWalk(Names& names, FrameCache& cache, uint depth) : _call_sites(names, cache), _max_depth(depth) {}

  void prefetch() const {
    Prefetch::read(this, 0);
    _footprints.prefetch();
  }

  // False if it gives way; forget() must then come before the next walk.
  bool walk(JavaThread* thread, Found& found);

  // The next walk keeps no frame of the last.
  void forget() { _footprints.forget(); }
};

#else

class HeapSampler::FastWalk {
public:
  FastWalk(Names& names, FrameCache& cache, uint depth) {}
  bool walk(JavaThread* thread, Found& found) { return false; }
  void prefetch() const {}
  void forget() {}
};

#endif // AMD64

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFASTWALK_HPP
