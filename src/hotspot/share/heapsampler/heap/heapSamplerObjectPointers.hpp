// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLEROBJECTPOINTERS_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLEROBJECTPOINTERS_HPP

#include "gc/shared/gc_globals.hpp"
#include "heapsampler/heap/heapSamplerSample.hpp"
#include "runtime/prefetch.inline.hpp"

namespace heapsampler {

// A Sample holds its object's address in a plain field, in the form that the collector uses for its roots.
// This class is all that knows those forms. Nothing here keeps an object alive.
class ObjectPointers : AllStatic {
public:
  static inline void store(Sample& sample, oop object);
  // Null if the object is known to be dead.
  static inline oop peek_at_safepoint(Sample& sample);

  // G1 frees a humongous array in a young or mixed pause, unless weak processing has seen it.
  static inline bool may_be_reclaimed_eagerly(const Sample& sample);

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
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLEROBJECTPOINTERS_HPP
