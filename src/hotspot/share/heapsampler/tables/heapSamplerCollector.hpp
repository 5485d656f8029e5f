// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERCOLLECTOR_HPP
#define SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERCOLLECTOR_HPP

#include "gc/shared/gc_globals.hpp"
#include "heapsampler/tables/heapSamplerSample.hpp"
#include "runtime/prefetch.inline.hpp"

// All that the sampler knows of particular collectors, and its own count of their
// collections, which they count in different ways.
class HeapSampler::Collector : AllStatic {
  friend class HeapSampler;

public:
  // One collection. They are numbered from 1 as they begin.
  struct Cycle {
    uint32_t number;
    jlong began_millis; // on the wall clock
    jlong began_nanos;
  };

private:
  static volatile uint32_t _epoch;
  static Cycle _running[2]; // a whole-heap collection, and perhaps a lesser one inside it
  static bool _in_partial_pause;
  static bool _in_young_pause;
  static volatile uint32_t _last_whole_heap;

  static Cycle& running(Collection kind) { return _running[kind == Collection::whole_heap]; }
  static inline bool may_be_reclaimed_eagerly(const Sample& sample);
  static const char* obstacle_to_exit_collection();

public:
  // The number of the last collection to begin. Changes only at safepoints.
  static uint32_t epoch() { return Atomic::load(&_epoch); }

  static inline void store(Sample& sample, oop object);
  // Keeps nothing alive. At a safepoint only; null if the object is known to be dead.
  static oop peek(Sample& sample);

  // These two are for the end of a collection.
  static inline bool is_dead(const Sample& sample);
  // Whether young collections can leave the sample alone from now on.
  static inline bool is_old(const Sample& sample);

  static const uint prefetch_distance = 16;
  static void prefetch(const Sample& sample) {
    if (!UseZGC) { // whose pointers are not addresses
      Prefetch::read((void*)sample.object, 0);
    }
  }

  // Runs a whole-heap collection and waits for it. Returns null, or else why none ran.
  static const char* collect(bool at_exit);
  // Whether that runs beside the program, except at exit.
  static bool collects_concurrently();

  static const char* name();
  // The addresses that objects can have.
  static void address_range(uintptr_t& start, size_t& size);
};

#endif // SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERCOLLECTOR_HPP
