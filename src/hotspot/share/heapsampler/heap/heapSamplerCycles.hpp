// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERCYCLES_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERCYCLES_HPP

#include "heapsampler/heapSampler.hpp"

namespace heapsampler {

using Collection = HeapSampler::Collection;

// One collection.
struct Cycle {
  uint32_t number;    // from 1; 0 stands for no collection, or for one that does not count
  jlong began_millis; // on the wall clock
  jlong began_nanos;
};

// The sampler's own count of collections, which the collectors count in different ways. They are numbered as they begin.
class Cycles : AllStatic {
  static volatile uint32_t _last_begun;
  static volatile uint32_t _last_whole_heap;
  static Cycle _running[2]; // a whole-heap collection, and perhaps a lesser one inside it
  static bool _is_in_pause;
  static Collection _kind_of_pause;

  static Cycle& running(Collection kind) { return _running[kind == Collection::whole_heap]; }

public:
  static void begin(Collection kind);

  // Calls f(cycle), which tells the recordings. Only then does the collection count as ended.
  template <typename F>
  static void end(Collection kind, F f) {
    const Cycle cycle = running(kind);
    running(kind) = {};
    f(cycle);
    if (kind == Collection::whole_heap && cycle.number != 0) {
      Atomic::release_store(&_last_whole_heap, cycle.number);
    }
  }

  // Around the weak processing of a collection that fits in one pause.
  static void enter_pause(Collection kind);
  static void leave_pause() { _is_in_pause = false; }
  static bool is_in_young_pause() { return _is_in_pause && _kind_of_pause == Collection::young; }
  static bool is_in_partial_pause() { return _is_in_pause && _kind_of_pause != Collection::whole_heap; }

  // Changes only at safepoints.
  static uint32_t last_begun() { return Atomic::load(&_last_begun); }
  // The number of the last whole-heap collection to end.
  static uint32_t last_whole_heap() { return Atomic::load_acquire(&_last_whole_heap); }

  // Also right once the numbers have wrapped around.
  static bool is_later(uint32_t number, uint32_t than) { return (int32_t)(number - than) > 0; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERCYCLES_HPP
