// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_INLINE_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_INLINE_HPP

#include "heapsampler/sampling/heapSamplerLane.hpp"

#include "heapsampler/sampling/heapSamplerWalker.inline.hpp"
#include "heapsampler/tables/heapSamplerCollector.inline.hpp"
#include "runtime/javaThread.hpp"

inline int64_t HeapSampler::Lane::thread_id(JavaThread* thread) {
  // The owner id saves a load barrier, but is provisional while the thread's object is being made.
  return thread->is_attaching_via_jni() ? id_of_attaching(thread) : thread->monitor_owner_id();
}

ALWAYSINLINE uint64_t HeapSampler::Lane::take_sample(JavaThread* thread, oop object, Klass* klass, size_t words) {
  assert(!is_full(), "must have room");
  Pending& pending = _pending[_pending_count++];
  Prefetch::read(&pending, 0);
  Prefetch::read(&pending, DEFAULT_CACHE_LINE_SIZE);
  _walker.cache().prefetch(FrameCache::class_key(klass));

  const Found found = _walker.walk(thread, _stacks);
  pending.change.kept = (uint16_t)found.kept;
  pending.change.count = (uint16_t)found.count;
  DEBUG_ONLY(pending.stack_hash = _walker.verify(thread, found);)

  Sample& sample = pending.sample;
  Collector::store(sample, object);
  sample.time = _clock.now();
  sample.thread_id = thread_id(thread);
  sample.env = thread->jni_environment();
  sample.words = checked_cast<uint32_t>(words);
  sample.epoch = Collector::epoch();

  pending.labels.klass = _walker.cache().id(FrameCache::class_key(klass), [=] { return _names.class_id(klass); });
  pending.labels.thread = _labels_threads ? thread_label(thread, sample.thread_id) : Names::other;
  return pending.distance;
}

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_INLINE_HPP
