// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSAMPLE_HPP
#define SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSAMPLE_HPP

#include "heapsampler/heapSampler.hpp"
#include "jni.h"

// A sampled object that is being followed, or was until it died.
struct HeapSampler::Sample {
  uintptr_t object;   // in the collector's format for roots; 0 once collected
  uint64_t id : 56;
  uint64_t level : 7; // see Statistics::rate_at_level
  uint64_t was_seen_old : 1; // by a collector that runs beside the program; see Collector::is_old
  jlong time;         // os::javaTimeNanos, to a few milliseconds
  int64_t thread_id;
  JNIEnv* env;
  uint32_t site;
  uint32_t words;
  uint32_t epoch;     // the number of the last collection that began before the allocation
  // A live sample has survived the recording's completed collections less this many, so
  // it ages without being touched. In a dead one this is the age that it reached.
  uint32_t age_base;

  oop* object_address() { return reinterpret_cast<oop*>(&object); }
  uint64_t bytes() const { return (uint64_t)words * HeapWordSize; }
  bool is_older_than(uint32_t collection) const { return (int32_t)(epoch - collection) < 0; }
};

#endif // SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSAMPLE_HPP
