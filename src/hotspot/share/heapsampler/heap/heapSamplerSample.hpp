// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLE_HPP

#include "heapsampler/heap/heapSamplerCycles.hpp"
#include "heapsampler/sites/heapSamplerStatistics.hpp"
#include "jni.h"

namespace heapsampler {

// A sampled object that is being followed, or was until it died.
struct Sample {
  uintptr_t object;   // see ObjectPointers; 0 once collected
  uint64_t id : 56;
  uint64_t level : 7; // see Statistics::rate_at_level
  uint64_t was_seen_old : 1; // by a collector that runs beside the program; see ObjectPointers::is_old
  jlong time;         // os::javaTimeNanos, to a few milliseconds
  int64_t thread_id;
  JNIEnv* env;
  uint32_t site;
  uint32_t words;
  uint32_t last_cycle; // the number of the last collection that began before the allocation
  // A live sample has survived the recording's completed collections less this many, so
  // it ages without being touched. In a dead one this is the age that it reached.
  uint32_t age_base;

  oop* object_address() { return reinterpret_cast<oop*>(&object); }
  uint64_t bytes() const { return (uint64_t)words * HeapWordSize; }
  bool is_older_than(uint32_t cycle) const { return Cycles::is_later(cycle, last_cycle); }

  // How many objects it stands for, in a recording of this rate.
  double weight(uint64_t rate) const { return Statistics::weight(bytes(), Statistics::rate_at_level(rate, level)); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLE_HPP
