// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERCOLLECTINGTHREAD_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERCOLLECTINGTHREAD_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// The thread behind the options autogc and checkpoints. It exists once one of them has been used.
// Unlike Timer's it is a Java thread, as the collectors expect of whoever asks them to collect. It may wait
// for a cycle for seconds, during which Timer's files are still written and the exit is not held up.
class CollectingThread : AllStatic {
public:
  // Call this after a recording has started.
  static void start_or_wake();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERCOLLECTINGTHREAD_HPP
