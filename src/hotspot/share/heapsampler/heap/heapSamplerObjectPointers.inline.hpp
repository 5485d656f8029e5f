// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLEROBJECTPOINTERS_INLINE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLEROBJECTPOINTERS_INLINE_HPP

#include "heapsampler/heap/heapSamplerObjectPointers.hpp"

#include "oops/access.inline.hpp"
#include "runtime/safepoint.hpp"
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
#include "gc/z/zBarrier.inline.hpp"
#endif

namespace heapsampler {

inline void ObjectPointers::store(Sample& sample, oop object) {
  // The field had no value before, and a new object needs no marking, so no barrier applies.
  sample.object = ZGC_ONLY(UseZGC ? untype(ZAddress::store_good(to_zaddress(object))) :) cast_from_oop<uintptr_t>(object);
}

inline oop ObjectPointers::peek_at_safepoint(Sample& sample) {
  assert_at_safepoint();
  if (sample.object == 0) {
    return nullptr;
  }
  ZGC_ONLY(if (UseZGC) return to_oop(ZBarrier::load_barrier_on_oop_field((volatile zpointer*)&sample.object));)
  return NativeAccess<ON_PHANTOM_OOP_REF | AS_NO_KEEPALIVE>::oop_load(sample.object_address());
}

inline bool ObjectPointers::may_be_reclaimed_eagerly(const Sample& sample) {
  return G1GC_ONLY((UseG1GC && G1CollectedHeap::is_humongous(sample.words) && Cycles::is_in_partial_pause()) ||) false;
}

inline bool ObjectPointers::is_dead(const Sample& sample) {
  return sample.object == 0 G1GC_ONLY(|| (may_be_reclaimed_eagerly(sample) &&
                                          G1CollectedHeap::heap()->heap_region_containing((void*)sample.object)->is_free()));
}

inline bool ObjectPointers::is_old(const Sample& sample) {
  const void* const address = (const void*)sample.object;
  G1GC_ONLY(if (UseG1GC) return G1CollectedHeap::heap()->heap_region_containing(address)->is_old();)
  PARALLELGC_ONLY(if (UseParallelGC) return !ParallelScavengeHeap::heap()->is_in_young(address);)
  SERIALGC_ONLY(if (UseSerialGC) return !SerialHeap::heap()->is_in_young(address);)
  // The other collectors may be moving the object by now, so they noted this when they visited the sample.
  return sample.was_seen_old;
}

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLEROBJECTPOINTERS_INLINE_HPP
