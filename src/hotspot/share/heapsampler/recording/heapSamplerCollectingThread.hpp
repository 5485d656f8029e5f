// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCOLLECTINGTHREAD_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCOLLECTINGTHREAD_HPP

#include "heapsampler/heapSampler.hpp"

// The thread behind the options autogc and checkpoints. It exists once one of them has been used.
// Unlike Timer's it is a Java thread, as the collectors expect of whoever asks them to collect. It may wait
// for a cycle for seconds, during which Timer's files are still written and the exit is not held up.
class HeapSampler::CollectingThread : AllStatic {
public:
  // Call this after a recording has started, in a Java thread that is in the VM and holds no lock.
  static void start_or_wake();
};

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERCOLLECTINGTHREAD_HPP
