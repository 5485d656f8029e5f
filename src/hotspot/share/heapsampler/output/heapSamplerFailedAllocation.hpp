// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERFAILEDALLOCATION_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERFAILEDALLOCATION_HPP

#include "utilities/globalDefinitions.hpp"

class Klass;

namespace heapsampler {

// What an OutOfMemoryError is about.
struct FailedAllocation {
  uint64_t bytes;
  Klass* klass;                    // null if it is outside the heap
  const char* exhausted = nullptr; // in that case, the kind of memory
  const char* message = nullptr;   // if Java code made the error
  uint error_frames = 0;           // so many frames on top of the stack only construct it

  bool is_in_heap() const { return klass != nullptr; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERFAILEDALLOCATION_HPP
