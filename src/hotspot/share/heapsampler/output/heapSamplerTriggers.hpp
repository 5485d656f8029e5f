// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERTRIGGERS_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERTRIGGERS_HPP

#include "heapsampler/output/heapSamplerFailedAllocation.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"

class JavaThread;

namespace heapsampler {

// The occasions on which a recording writes a profile unasked.
class Triggers : AllStatic {
  static bool would_delay_exit(Recording& recording);

public:
  static void at_interval(Recording& recording);
  // Collects first, and writes nothing if that fails.
  static void at_checkpoint(Recording& recording, uint number, Error& error);
  static void at_out_of_memory(JavaThread* thread, const FailedAllocation& failed);

  // Cancels a periodic profile that is being made, and lets no checkpoint follow.
  static void prepare_for_exit();
  static void at_exit();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERTRIGGERS_HPP
