// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERCOLLECTOR_INLINE_HPP
#define SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERCOLLECTOR_INLINE_HPP

#include "heapsampler/tables/heapSamplerCollector.hpp"

#include "gc/shared/gc_globals.hpp"
#include "utilities/macros.hpp"
#if INCLUDE_G1GC
#include "gc/g1/g1CollectedHeap.inline.hpp"
#endif
#if INCLUDE_PARALLELGC
#include "gc/parallel/parallelScavengeHeap.inline.hpp"
#endif
#if INCLUDE_SERIALGC
#include "gc/serial/serialHeap.hpp"
#endif
#if INCLUDE_ZGC
#include "gc/z/zAddress.inline.hpp"
#endif

inline void HeapSampler::Collector::store(Sample& sample, oop object) {
  // The field had no value before, and a new object needs no marking, so no barrier applies.
  sample.object = ZGC_ONLY(UseZGC ? untype(ZAddress::store_good(to_zaddress(object))) :) cast_from_oop<uintptr_t>(object);
}

// G1 frees a humongous array in a young or mixed pause, unless weak processing has seen it.
inline bool HeapSampler::Collector::may_be_reclaimed_eagerly(const Sample& sample) {
  return G1GC_ONLY((UseG1GC && G1CollectedHeap::is_humongous(sample.words) && _in_partial_pause) ||) false;
}

inline bool HeapSampler::Collector::is_dead(const Sample& sample) {
  return sample.object == 0 G1GC_ONLY(|| (may_be_reclaimed_eagerly(sample) &&
                                          G1CollectedHeap::heap()->heap_region_containing((void*)sample.object)->is_free()));
}

inline bool HeapSampler::Collector::is_old(const Sample& sample) {
  const void* const address = (const void*)sample.object;
  G1GC_ONLY(if (UseG1GC) return G1CollectedHeap::heap()->heap_region_containing(address)->is_old();)
  PARALLELGC_ONLY(if (UseParallelGC) return !ParallelScavengeHeap::heap()->is_in_young(address);)
  SERIALGC_ONLY(if (UseSerialGC) return !SerialHeap::heap()->is_in_young(address);)
  // The other collectors may be moving the object by now, so they noted this when they visited the sample.
  return sample.was_seen_old;
}

#endif // SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERCOLLECTOR_INLINE_HPP
