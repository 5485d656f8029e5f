// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_HPP

#include "classfile/javaClasses.hpp"
#include "heapsampler/sampling/heapSamplerFastWalk.hpp"
#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "heapsampler/sampling/heapSamplerStacks.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"
#include "runtime/vframe.inline.hpp"

// Finds the current thread's stack as a change to this walker's last one. It belongs
// to a lane, whose lock the caller holds.
//
// It tries the FastWalk first. The portable walk is a vframeStream.
class HeapSampler::Walker {
  static volatile uint _global_epoch;

  FrameCache _cache;
  uint _epoch;
  const uint _max_depth;
  Names& _names;
  FastWalk _fast_walk;
  DEBUG_ONLY(uint32_t _verified[max_depth + UINT8_MAX];) // the last stack, outermost first

  void start_afresh(Stacks& stacks);
  Found walk_portably(JavaThread* thread, Found found);

public:
  Walker(Names& names, Memory& memory, uint depth);

  // Makes all walkers forget what they know of addresses.
  static void invalidate_all() { Atomic::inc(&_global_epoch); }

  // Adds the stack to `stacks`, which must have room.
  inline Found walk(JavaThread* thread, Stacks& stacks);

  // Compares what walk() has just found with the portable walk. Returns the hash that Stacks must give.
  DEBUG_ONLY(uint64_t verify(JavaThread* thread, const Found& found);)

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
