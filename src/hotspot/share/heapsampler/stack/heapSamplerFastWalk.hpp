// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFASTWALK_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFASTWALK_HPP

#include "heapsampler/stack/heapSamplerFootprints.hpp"
#include "heapsampler/stack/heapSamplerFrameDecoder.hpp"
#include "oops/oopsHierarchy.hpp"

class JavaThread;

namespace heapsampler {

#if defined(AMD64) && !defined(ZERO)

// Follows physical frames as frame::sender does, but decodes nothing twice (FrameDecoder) and stops
// where the stack is unchanged (Footprints). At anything unusual it gives way, and the portable walk starts again.
// It knows the layout of frames on x86-64 only. On other processors it always gives way.
class FastWalk {
  using Kind = FrameInfo::Kind;
  using Tracker = Footprints::Tracker;

  struct Progress {
    Tracker tracker;
    WalkResult found;
  };

  FrameDecoder _decoder;
  const uint _max_depth;
  bool _met_uncached;
  Footprints _footprints;

  // Whether the walk can stop here. It cannot before it has found a frame, since the frames that it would
  // share may be ones that are hidden when they are on top.
  bool meets(Tracker& tracker, const intptr_t* slot, const WalkResult& found) const {
    return tracker.meets(slot) && found.added > 0 && found.added + tracker.frames_met() <= _max_depth;
  }

  bool walk_on(JavaThread* thread, const intptr_t* sp, Progress& progress);
  inline bool take_frames(FrameInfo info, WalkResult& found);
  WalkResult take_uncached_frames(FrameInfo info, WalkResult found);
  inline FrameInfo frozen_compiled_frame(const intptr_t* sp, address pc);
  bool walk_frozen(JavaThread* thread, WalkResult& found);
  bool walk_compiled_chunk(stackChunkOop chunk, WalkResult& found);
  bool walk_mixed_chunk(stackChunkOop chunk, WalkResult& found);

public:
  FastWalk(Names& names, FrameCache::Reader& cache, uint depth) : _decoder(names, cache), _max_depth(depth), _met_uncached(false) {}

  // False if it gives way; forget() must then come before the next walk.
  inline bool walk(JavaThread* thread, WalkResult& found);

  // The next walk shares no frame with the last.
  void forget() {
    _footprints.forget();
    _met_uncached = false;
  }
};

#else

class FastWalk {
public:
  FastWalk(Names& names, FrameCache::Reader& cache, uint depth) {}
  bool walk(JavaThread* thread, WalkResult& found) { return false; }
  void forget() {}
};

#endif // AMD64

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFASTWALK_HPP
