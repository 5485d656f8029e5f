// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFASTWALK_INLINE_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFASTWALK_INLINE_HPP

#include "heapsampler/stack/heapSamplerFastWalk.hpp"

#include "runtime/continuationEntry.hpp"
#include "runtime/javaThread.hpp"

namespace heapsampler {

#if defined(AMD64) && !defined(ZERO)

// Most walks pass a few compiled frames that they have seen before, and meet the last walk.
// This does just that, in little code, and leaves all else to walk_on().
ALWAYSINLINE bool FastWalk::walk(JavaThread* thread, WalkResult& result) {
  const ContinuationEntry* const continuation = thread->last_continuation();
  JavaFrameAnchor* const anchor = thread->frame_anchor();
  const intptr_t* const top = anchor->last_Java_sp();
  if (top == nullptr || (continuation != nullptr && !continuation->is_virtual_thread())) {
    return false;
  }
  Tracker tracker(_footprints, top, (const intptr_t*)thread->stack_base());
  _decoder.prefetch(top, tracker.end_of_change());

  WalkResult found = result;
  const intptr_t* pc = top - 1;
  if (anchor->last_Java_pc() == nullptr) {
    const FrameTable::View known = _decoder.known();
    while (found.added <= _max_depth && tracker.has_room_for_frame()) {
      if (meets(tracker, pc, found)) {
        found.shared = tracker.frames_met();
        tracker.keep(true /* has_met */);
        result = found;
        return true;
      }
      const FrameInfo info = known.find((uint64_t)*pc);
      if (!info.is_cached_as(Kind::ordinary)) {
        break;
      }
      tracker.read(pc, info.count(), true /* begins_frame */);
      found.add(info);
      pc += info.frame_words();
    }
  }
  Progress progress = {tracker, found};
  const bool has_ended = walk_on(thread, pc + 1, progress);
  result = progress.found;
  return has_ended;
}

#endif // AMD64

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFASTWALK_INLINE_HPP
