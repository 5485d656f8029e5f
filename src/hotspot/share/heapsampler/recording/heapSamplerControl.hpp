// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCONTROL_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCONTROL_HPP

#include "heapsampler/recording/heapSamplerOptions.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"

// Starts, stops and closes recordings, one change at a time. A call that fails changes nothing.
class HeapSampler::Control : AllStatic {
  static void begin_sampling(Recording& recording);
  static void end_sampling(Recording& recording);
  static void close_locked(Recording& recording);

public:
  // Replaces a stopped recording of the same name, or any recording of the same agent.
  static void start(const Options& options, Error& error);

  // These do nothing to a recording that is past the step.
  static void end_delay(Recording& recording);
  static void stop(Recording& recording);
  static void close(Recording& recording);
};

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCONTROL_HPP
