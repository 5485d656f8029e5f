// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERWALKER_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERWALKER_HPP

#include "classfile/javaClasses.hpp"
#include "heapsampler/stack/heapSamplerFastWalk.hpp"
#include "heapsampler/stack/heapSamplerStackBatch.hpp"
#include "heapsampler/stack/heapSamplerStackEngine.hpp"
#include "runtime/vframe.inline.hpp"

namespace heapsampler {

// Finds the current thread's stack, as a change to the last stack that this walker found, and the ids of
// other things that a sample is labelled with. Only one thread may use it at a time.
//
// It tries the FastWalk first. The portable walk is a vframeStream.
class Walker {
  FrameCache::Reader _cache;
  const uint _max_depth;
  Names& _names;
  FastWalk _fast_walk;
  DEBUG_ONLY(uint32_t _verified[max_depth + UINT8_MAX];) // the last stack, outermost first

  void catch_up(StackBatch& batch);
  WalkResult walk_portably(JavaThread* thread, WalkResult found);
  static int64_t id_of_attaching(JavaThread* thread);

public:
  explicit Walker(StackEngine& engine);

  // Adds the stack to the batch, which must have room.
  inline WalkResult walk(JavaThread* thread, StackBatch& batch);

  // Compares what walk() has just found with the portable walk. Returns the hash that the batch must give.
  DEBUG_ONLY(uint64_t verify(JavaThread* thread, const WalkResult& found);)

  void expand(StackBatch& batch) { batch.expand(_cache); }
  void let_go_of_retired_table(StackBatch& batch);

  // Best before the walk, so that the wait for memory overlaps with it.
  void prefetch_class_id(const Klass* klass) const { _cache.view().prefetch(FrameCache::class_key(klass)); }

  // These two give the ids of Names, and must follow a walk.
  uint32_t class_id(Klass* klass) { return _cache.id(FrameCache::class_key(klass), klass, [=] { return _names.class_id(klass); }); }
  uint32_t thread_name_id(JavaThread* thread);

  // Thread.currentThread().threadId(), or 0 if there is none yet.
  static int64_t java_thread_id(JavaThread* thread) {
    // The owner id saves a load barrier, but is provisional while the thread's object is being made.
    return thread->is_attaching_via_jni() ? id_of_attaching(thread) : thread->monitor_owner_id();
  }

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

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERWALKER_HPP
