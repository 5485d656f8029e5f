// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "gc/shared/gcHeapSummary.hpp"
#include "gc/shared/gc_globals.hpp"
#include "heapsampler/utilities/heapSamplerJavaHeap.hpp"
#include "memory/universe.hpp"
#if INCLUDE_ZGC
#include "gc/z/zAddress.hpp"
#endif

namespace heapsampler {

const char* JavaHeap::collector_name() {
  return UseZGC ? "ZGC" : Universe::heap()->name();
}

JavaHeap::Range JavaHeap::address_range() {
#if INCLUDE_ZGC
  if (UseZGC) {
    return {ZAddressHeapBase, ZAddressOffsetMax};
  }
#endif
  const VirtualSpaceSummary space = Universe::heap()->create_heap_space_summary();
  return {(uintptr_t)space.start(), space.reserved_size()};
}

} // namespace heapsampler
