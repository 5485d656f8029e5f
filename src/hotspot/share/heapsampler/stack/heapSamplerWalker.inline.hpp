// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERWALKER_INLINE_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERWALKER_INLINE_HPP

#include "heapsampler/stack/heapSamplerWalker.hpp"

#include "heapsampler/stack/heapSamplerFastWalk.inline.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/javaThread.inline.hpp"

namespace heapsampler {

ALWAYSINLINE WalkResult Walker::walk(JavaThread* thread, StackBatch& batch) {
  assert(thread == JavaThread::current(), "another thread's stack may change");
  assert_java_thread_in_vm();
  if (!_cache.is_up_to_date()) {
    catch_up(batch);
  }
  WalkResult found = batch.nothing_found();
  if (!_fast_walk.walk(thread, found)) {
    found = walk_portably(thread, batch.nothing_found());
  }
  if (found.added + found.shared == 0) {
    found.add(FrameInfo::of_id(Names::no_java_frame));
  }
  batch.add(found);
  return found;
}

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERWALKER_INLINE_HPP
