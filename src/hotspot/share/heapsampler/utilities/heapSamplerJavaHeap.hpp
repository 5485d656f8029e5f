// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERJAVAHEAP_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERJAVAHEAP_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Facts about the Java heap that the collectors give in different ways.
class JavaHeap : AllStatic {
public:
  struct Range {
    uintptr_t start;
    size_t size;
  };

  static const char* collector_name();

  // The addresses that objects can have.
  static Range address_range();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERJAVAHEAP_HPP
