// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPLANE_INLINE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPLANE_INLINE_HPP

#include "heapsampler/heap/heapSamplerHeapLane.hpp"

#include "heapsampler/heap/heapSamplerObjectPointers.inline.hpp"
#include "heapsampler/sites/heapSamplerLane.inline.hpp"
#include "runtime/javaThread.hpp"

namespace heapsampler {

ALWAYSINLINE uint64_t HeapLane::take_sample(JavaThread* thread, oop object, Klass* klass, size_t words) {
  Waiting& waiting = _waiting[count()];
  Prefetch::read(&waiting, 0);
  Prefetch::read(&waiting.distance, 0);
  walker().prefetch_class_id(klass);
  walk_stack(thread);

  Sample& sample = waiting.sample;
  ObjectPointers::store(sample, object);
  sample.time = _clock.now();
  sample.thread_id = Walker::java_thread_id(thread);
  sample.env = thread->jni_environment();
  sample.words = checked_cast<uint32_t>(words);
  sample.last_cycle = Cycles::last_begun();
  add_sample(thread, walker().class_id(klass), size_range(sample.words));
  return waiting.distance;
}

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPLANE_INLINE_HPP
