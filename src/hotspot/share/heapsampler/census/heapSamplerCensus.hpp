// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUS_HPP
#define SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUS_HPP

#include "heapsampler/pprof/heapSamplerProfileWriter.hpp"
#include "heapsampler/stack/heapSamplerStack.hpp"
#include "memory/allStatic.hpp"

namespace heapsampler {

// Counts every reachable object, by its class and its path from a root. It needs no collection, and no room on the heap.
// The search runs in a pause, and the profile is made after it.
class Census : AllStatic {
public:
  struct Request {
    jlong limit_nanos;
    bool keeps_threads_apart = false;
    uint depth = max_depth;
    jlong duration_nanos = 0;             // of the recording so far
    const Facts* recording_facts = nullptr;
  };

  // See Recording::write_profile().
  static bool write(const Request& request, Facts& comments, ProfileOutput output);

  // If these are the comments of a census that a limit ended, says what it lacks and what would help.
  static bool explain_shortfall(const Facts& comments, Buffer& out);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUS_HPP
