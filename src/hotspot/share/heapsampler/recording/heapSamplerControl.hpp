// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCONTROL_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCONTROL_HPP

#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"
#include "memory/allStatic.hpp"

class Mutex;

namespace heapsampler {

class Recording;

// Starts, stops and closes recordings, one change at a time. A call that fails changes nothing.
class Control : AllStatic {
  static Mutex* _lock;

  static void begin_sampling(Recording& recording);
  static void end_sampling(Recording& recording);
  static void close_locked(Recording& recording);
  static void check_start(const Settings* settings, uint count, Error& error);
  static void open(Recording& recording);

public:
  // Gives a new recording with the pin that Registry::add() leaves, or else sets the error.
  using Factory = Recording* (*)(const Settings& settings, Error& error);

  static void initialize();
  static void assert_locked() NOT_DEBUG_RETURN;

  // Starts all of up to kind_count recordings, or none. Each replaces a stopped one of the same name, or any of the same agent.
  static void start(const Settings* settings, uint count, Factory create, Error& error);

  // These do nothing to a recording that is past the step.
  static void end_delay(Recording& recording);
  static void stop(Recording& recording);
  static void close(Recording& recording);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCONTROL_HPP
