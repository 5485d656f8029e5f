// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERPROCESSFACTS_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERPROCESSFACTS_HPP

#include "heapsampler/output/heapSamplerFailedAllocation.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "memory/allStatic.hpp"

class JavaThread;

namespace heapsampler {

// What a profile says of the process, besides the recording. A Java thread must be in the VM.
class ProcessFacts : AllStatic {
public:
  static void add_heap_and_process(Facts& facts);
  // The thread must be the current one.
  static void add_failed_allocation(Facts& facts, JavaThread* thread, const FailedAllocation& failed);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERPROCESSFACTS_HPP
