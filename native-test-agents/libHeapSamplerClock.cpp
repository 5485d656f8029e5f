// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Preloaded into a JVM, this lets TestClockStep.java set the time of day for that process alone.

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

#include "jni.h"

static std::atomic<long> offset_seconds;

extern "C" JNIEXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const long result = syscall(SYS_clock_gettime, clock, time);
  if (clock == CLOCK_REALTIME) {
    time->tv_sec += offset_seconds;
  }
  return static_cast<int>(result);
}

extern "C" JNIEXPORT void JNICALL Java_TestClockStep_step(JNIEnv*, jclass, jlong seconds) {
  offset_seconds += seconds;
}
