// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERAUTOGC_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERAUTOGC_HPP

#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

class HeapRecording;
class Snapshot;

// The option autogc: asks for a concurrent cycle when memory that no whole-heap collection has examined has grown.
//
// A collector with room to spare leaves the old generation alone for hours, and until it looks, dead objects
// pile up there exactly as a leak does. All recordings share one budget of CPU time. For CollectingThread alone.
class AutoGc {
  static jlong _spent_nanos;
  static jlong _last_cost_nanos;

  jlong _next_nanos = 0;

  static bool is_affordable();
  static bool is_needed(HeapRecording& recording);
  static bool has_much_unexamined(const Snapshot& snapshot);
  static void collect();

public:
  // Collects if that is due, and returns when to call again.
  jlong serve(HeapRecording& recording);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERAUTOGC_HPP
