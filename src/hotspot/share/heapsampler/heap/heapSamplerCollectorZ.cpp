// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "utilities/macros.hpp"

#if INCLUDE_ZGC

#include "gc/z/zBarrier.inline.hpp"
#include "gc/z/zHeap.inline.hpp"
#include "heapsampler/heap/heapSamplerHeapRecording.hpp"

using namespace heapsampler;

// A pointer must be remapped before the forwarding tables of its object's generation are dropped, which
// happens after that generation's next marking. So a young collection visits the young list, and an old
// one visits both lists: a sample stays in the young list for a while after its object was promoted.
//
// Calls f(sample, address) after remapping each sample's pointer, which marks nothing.
template <typename F>
static void for_each_remapped(bool young_only, F f) {
  struct NoScope {};
  HeapRecording::for_each([&](HeapRecording& recording) {
    recording.for_each_object_beside_program<NoScope>(young_only, [&](Sample& sample) {
      f(sample, ZBarrier::load_barrier_on_oop_field((volatile zpointer*)&sample.object));
    });
  });
}

void HeapSampler::z_marking_ended(Collection kind) {
  const ZHeap* const heap = ZHeap::heap();
  const bool is_young_collection = kind == Collection::young;
  for_each_remapped(is_young_collection, [&](Sample& sample, zaddress address) {
    if (heap->is_young(address) == is_young_collection) {
      if (!heap->is_object_live(address)) {
        sample.object = 0;
      }
    } else if (is_young_collection) {
      // This colour has both remembered bits, as a field from one old object to another has. ZGC then
      // looks in the old generation's tables, however many young collections have passed the pointer by.
      sample.object = untype(ZAddress::load_good(address, to_zpointer(sample.object)));
      sample.was_seen_old = true;
    }
  });
  collection_ended(kind);
}

// Before old objects move, so that no pointer to a young object is out of date for both generations at once.
void HeapSampler::z_remap() {
  for_each_remapped(true /* young_only */, [](Sample&, zaddress) {});
}

#endif // INCLUDE_ZGC
