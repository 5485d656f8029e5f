// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERTIMER_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERTIMER_HPP

#include "heapsampler/utilities/heapSamplerError.hpp"
#include "memory/allStatic.hpp"

namespace heapsampler {

// The thread behind the options delay, duration and interval, and behind Recording::serve().
// It exists once it has been needed. It is not a Java thread, which would need an object on the heap.
class Timer : AllStatic {
public:
  static void start(Error& error);
  // Makes the thread look at the recordings again.
  static void wake();
  // Waits for a file that is being written, after which the thread does nothing more.
  static void stop();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERTIMER_HPP
