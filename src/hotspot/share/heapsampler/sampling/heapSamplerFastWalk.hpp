// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFASTWALK_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFASTWALK_HPP

#include "heapsampler/sampling/heapSamplerCallSites.hpp"
#include "heapsampler/sampling/heapSamplerFootprints.hpp"

#if defined(AMD64) && !defined(ZERO)

// Follows physical frames as frame::sender does, but decodes nothing twice (CallSites) and stops
// where the stack is unchanged (Footprints). It gives way to the portable walk for anything unusual.
class HeapSampler::FastWalk {
  using Kind = Step::Kind;
  using Tracker = Footprints::Tracker;

  struct Progress {
    Tracker tracker;
    Found found;
  };

  CallSites _call_sites;
  const uint _max_depth;
  bool _met_uncached;
  Footprints _footprints;

  // With no frame found yet, the old ones may be frames to hide on top.
  bool meets(Tracker& tracker, const intptr_t* slot, const Found& found) const {
    return tracker.meets(slot) && found.count > 0 && found.count + tracker.frames_met() <= _max_depth;
  }

  bool walk_on(JavaThread* thread, const intptr_t* sp, Progress& progress);
  inline bool take_frames(Step step, Found& found);
  Found take_uncached_frames(Step step, Found found);
  inline Step frozen_compiled_frame(const intptr_t* sp, address pc);
  bool walk_frozen(JavaThread* thread, Found& found);
  bool walk_compiled_chunk(stackChunkOop chunk, Found& found);
  bool walk_mixed_chunk(stackChunkOop chunk, Found& found);

public:
  FastWalk(Names& names, FrameCache& cache, uint depth) : _call_sites(names, cache), _max_depth(depth), _met_uncached(false) {}

  // False if it gives way; forget() must then come before the next walk.
  inline bool walk(JavaThread* thread, Found& found);

  // The next walk keeps no frame of the last.
  void forget() {
    _footprints.forget();
    _met_uncached = false;
  }
};

#else

class HeapSampler::FastWalk {
public:
  FastWalk(Names& names, FrameCache& cache, uint depth) {}
  bool walk(JavaThread* thread, Found& found) { return false; }
  void forget() {}
};

#endif // AMD64

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFASTWALK_HPP
