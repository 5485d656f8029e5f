// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERCLOCK_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERCLOCK_HPP

#include "runtime/os.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// os::javaTimeNanos, to a few milliseconds. The precise clock would take a fifth of a sample's time.
class Clock {
#ifdef LINUX
  bool _is_coarse;

public:
  Clock() {
    timespec resolution;
    _is_coarse = clock_getres(CLOCK_MONOTONIC_COARSE, &resolution) == 0 && resolution.tv_sec == 0 &&
                 resolution.tv_nsec <= 4 * NANOSECS_PER_MILLISEC;
  }
#endif

public:
  // The time of day.
  static jlong epoch_nanos() {
    jlong seconds;
    jlong nanos;
    os::javaTimeSystemUTC(seconds, nanos);
    return seconds * NANOSECS_PER_SEC + nanos;
  }

  jlong now() const {
#ifdef LINUX
    if (_is_coarse) {
      timespec time;
      clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
      return time.tv_sec * NANOSECS_PER_SEC + time.tv_nsec;
    }
#endif
    return os::javaTimeNanos();
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERCLOCK_HPP
