// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERFORCEDCOLLECTION_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERFORCEDCOLLECTION_HPP

#include "memory/allStatic.hpp"

namespace heapsampler {

// Asks the collector for a whole-heap collection, so that a profile can say what is reachable.
class ForcedCollection : AllStatic {
  static const char* obstacle_at_exit();

public:
  // Waits for the collection. Returns null, or else why none ran.
  static const char* run(bool at_exit);

  // Whether that runs beside the program, except at exit.
  static bool is_concurrent();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERFORCEDCOLLECTION_HPP
