// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_HPP

#include "classfile/javaClasses.hpp"
#include "heapsampler/sampling/heapSamplerFastWalk.hpp"
#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"
#include "runtime/vframe.inline.hpp"

// Finds the current thread's stack as frame ids, and how much of it is unchanged since
// this walker's last one. It belongs to a lane, whose lock the caller holds.
//
// It tries the FastWalk first. The portable walk is a vframeStream.
class HeapSampler::Walker {
  static volatile uint _global_epoch;

  Names& _names;
  FrameCache _cache;
  const uint _max_depth;
  uint _epoch;

  // The last stack, outermost frame first. _hashes[i] covers the frames below i.
  uint _depth;
  uint _unchanged;
  uint32_t _frames[max_depth + 1];
  uint64_t _hashes[max_depth + 2];

  Found _found;
  FastWalk _fast_walk;

  void walk_portably(JavaThread* thread);
  void commit();
  void verify(JavaThread* thread) const NOT_DEBUG_RETURN;

public:
  Walker(Names& names, Memory& memory, uint depth);

  // Makes all walkers forget what they know of addresses.
  static void invalidate_all() { Atomic::inc(&_global_epoch); }

  // Needs no lock.
  void prefetch() const {
    _fast_walk.prefetch();
    Prefetch::read(&_found, 0);
    Prefetch::read(&_epoch, 0);
    Prefetch::read(_frames, DEFAULT_CACHE_LINE_SIZE);
    for (uint i = 0; i < 32; i += DEFAULT_CACHE_LINE_SIZE / sizeof(uint64_t)) {
      Prefetch::read(_hashes + i, 0);
    }
  }

  void walk(JavaThread* thread);

  // Outermost first, with a root frame such as Names::truncated if need be.
  const uint32_t* frames() const { return _frames; }
  uint depth() const { return _depth; }
  uint java_depth() const { return _depth - (_frames[0] == Names::truncated || _frames[0] == Names::no_java_frame); }
  uint unchanged() const { return _unchanged; }
  uint64_t hash() const { return _hashes[_depth]; }

  // Up to date after a walk.
  FrameCache& cache() { return _cache; }

  // Calls f(method, bci) for the frames that GetStackTrace shows, innermost first, while it returns true.
  template <typename F>
  static void for_each_java_frame(JavaThread* thread, F f) {
    bool on_top = true;
    for (vframeStream stream(thread, false /* stop_at_java_call_stub */, false /* process_frames */);
         !stream.at_end(); stream.next()) {
      Method* const method = stream.method();
      on_top = on_top && method->jvmti_mount_transition();
      if (!on_top && !method->is_continuation_enter_intrinsic() && !f(method, stream.bci())) {
        return;
      }
    }
  }
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_HPP
