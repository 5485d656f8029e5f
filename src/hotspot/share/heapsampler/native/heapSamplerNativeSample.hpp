// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVESAMPLE_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVESAMPLE_HPP

#include "heapsampler/sites/heapSamplerStatistics.hpp"
#include "utilities/globalDefinitions.hpp"

class ClassLoaderData;

namespace heapsampler {

// A sampled piece of native memory that has not been freed.
struct NativeSample {
  // In place of a site: the sample waits in a lane, or it has no Java stack, at least so far.
  static const uint32_t in_lane = UINT32_MAX;
  static const uint32_t no_stack = UINT32_MAX - 1;

  static const uint tag_count = 16;
  static const uint64_t most_bytes = (UCONST64(1) << 46) - 1;

  uintptr_t address;
  ClassLoaderData* loader; // null unless it is metadata, which dies with its loader

  uint64_t bytes : 46;
  uint64_t source : 9;  // see Sources
  uint64_t level : 5;   // see Statistics::rate_at_level
  uint64_t tag : 4;     // tells the recordings apart; see OpenRecordings

  uint64_t millis : 40; // of os::javaTimeNanos
  uint64_t serial : 24; // tells apart the allocations that had this address one after another

  uint32_t site;
  uint32_t next;        // for the AddressTable

  // How many allocations it stands for, in a recording of this rate.
  double weight(uint64_t rate) const { return Statistics::weight(bytes, Statistics::rate_at_level(rate, level)); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVESAMPLE_HPP
