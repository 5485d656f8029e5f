// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERTIMER_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERTIMER_HPP

#include "heapsampler/utilities/heapSamplerError.hpp"

// The thread behind the options delay, duration and interval. It exists once one of them
// has been used. It is not a Java thread, which would need an object on the heap.
class HeapSampler::Timer : AllStatic {
public:
  // Needs Control's semaphore.
  static void start(Error& error);
  // Makes the thread look at the recordings again.
  static void wake();
  // Waits for a file that is being written, after which the thread does nothing more.
  static void stop();
};

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERTIMER_HPP
