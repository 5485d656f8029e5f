// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANE_INLINE_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANE_INLINE_HPP

#include "heapsampler/sites/heapSamplerLane.hpp"

#include "heapsampler/stack/heapSamplerWalker.inline.hpp"

namespace heapsampler {

ALWAYSINLINE void Lane::walk_stack(JavaThread* thread) {
  assert_held();
  assert(!is_full(), "must have room");
  Waiting& waiting = _waiting[_count];
  Prefetch::read(&waiting, 0);
  const WalkResult found = _walker.walk(thread, _batch);
  waiting.shared_frames = (uint16_t)found.shared;
  waiting.added_frames = (uint16_t)found.added;
  DEBUG_ONLY(_stack_hashes[_count] = _walker.verify(thread, found);)
}

ALWAYSINLINE void Lane::add_sample(JavaThread* thread, uint32_t subject, uint32_t variant) {
  Waiting& waiting = _waiting[_count++];
  waiting.labels.subject = subject;
  waiting.labels.thread = _labels_threads ? _walker.thread_name_id(thread) : Names::other;
  waiting.variant = variant;
}

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANE_INLINE_HPP
