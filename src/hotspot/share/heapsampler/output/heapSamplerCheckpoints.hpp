// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERCHECKPOINTS_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERCHECKPOINTS_HPP

#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

class HeapRecording;

// The option checkpoints: collects and writes a profile at growing gaps.
//
// By its exit a program has often let go of what it leaked, and nobody knows beforehand when it will do so.
// So a checkpoint is due whenever the time or the allocation has grown by a fifth. Then the last one has seen
// most of the run, and even a week has only about a hundred. For CollectingThread alone.
class Checkpoints {
  uint _count = 0;
  jlong _last_elapsed_nanos = 0;
  uint64_t _last_samples = 0;
  jlong _not_before_nanos = 0;
  bool _last_failed = false;

public:
  // Takes one if it is due, and returns when to call again.
  jlong serve(HeapRecording& recording);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERCHECKPOINTS_HPP
