// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERALARM_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERALARM_HPP

#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/mutexLocker.hpp"
#include "runtime/os.hpp"

namespace heapsampler {

// Lets one thread sleep until a given time, or until another thread wakes it. A wake-up is never lost.
class Alarm {
  Monitor _monitor;
  bool _was_woken;

public:
  static const jlong never = max_jlong;

  explicit Alarm(const char* name) : _monitor(Rank::alarm(), name), _was_woken(false) {}

  // The time is that of os::javaTimeNanos().
  void sleep_until(jlong nanos) {
    Blocking::run([&] {
      MonitorLocker ml(&_monitor, Mutex::_no_safepoint_check_flag);
      const jlong now = os::javaTimeNanos();
      if (!_was_woken && nanos > now) {
        ml.wait(nanos == never ? 0 : (nanos - now) / NANOSECS_PER_MILLISEC + 1);
      }
      _was_woken = false;
    });
  }

  void wake() {
    MonitorLocker ml(&_monitor, Mutex::_no_safepoint_check_flag);
    _was_woken = true;
    ml.notify();
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERALARM_HPP
