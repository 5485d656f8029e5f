// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERSTARTFLAGS_HPP
#define SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERSTARTFLAGS_HPP

#include "memory/allStatic.hpp"

namespace heapsampler {

// The recordings that -XX:StartHeapSampling and HEAPSAMPLER_START ask for.
class StartFlags : AllStatic {
public:
  // While the arguments are read, it is too early to do more than keep the text.
  static void add(const char* options);

  // Ends the VM if one cannot start.
  static void start_recordings();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERSTARTFLAGS_HPP
