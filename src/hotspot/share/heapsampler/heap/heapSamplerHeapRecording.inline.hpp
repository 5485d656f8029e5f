// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPRECORDING_INLINE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPRECORDING_INLINE_HPP

#include "heapsampler/heap/heapSamplerHeapRecording.hpp"

#include "heapsampler/heap/heapSamplerHeapLane.inline.hpp"

namespace heapsampler {

// A rare sample finds its code in none of the processor's caches, so the usual way
// from here to the end of the walk is inlined into one function.
ALWAYSINLINE uint64_t HeapRecording::take_sample(JavaThread* thread, oop object, Klass* klass, size_t words,
                                                 uint& lane_hint, Random& random) {
  if ((_thread_filter.is_set() || thread->is_in_internal_oome_mark()) && leaves_out(thread)) {
    return Statistics::draw_distance(random, settings().rate);
  }
  HeapLane* const lane = _lanes.lock_any(lane_hint);
  const uint64_t distance = lane->take_sample(thread, object, klass, words);
  if (lane->is_nearly_full()) {
    // A thread waits for the recording's lock only if it has missed many chances to get it for free.
    empty_and_unlock(lane, lane->is_full() /* must_wait */);
  } else {
    lane->unlock();
  }
  return distance;
}

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPRECORDING_INLINE_HPP
