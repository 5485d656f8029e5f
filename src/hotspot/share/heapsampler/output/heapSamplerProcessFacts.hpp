// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERPROCESSFACTS_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERPROCESSFACTS_HPP

#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "heapsampler/utilities/heapSamplerJavaHeap.hpp"

class JavaThread;
class Klass;

namespace heapsampler {

// What a profile says of the process, besides the recording. A Java thread must be in the VM.
class ProcessFacts : AllStatic {
  static void add_resident_sizes(Facts& facts, JavaHeap::Range heap);

public:
  static void add_heap_and_process(Facts& facts);
  static void add_failed_allocation(Facts& facts, JavaThread* thread, Klass* klass, size_t words);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERPROCESSFACTS_HPP
