// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLEROUTPUTS_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLEROUTPUTS_HPP

#include "heapsampler/heap/heapSamplerAutoGc.hpp"
#include "heapsampler/output/heapSamplerCheckpoints.hpp"
#include "heapsampler/output/heapSamplerSeries.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"

namespace heapsampler {

// What is kept for each open recording between the profiles that it writes unasked.
class Outputs : public Recording::Attachment {
  volatile bool _has_run_out_of_memory;

public:
  Series series;
  AutoGc auto_gc;
  Checkpoints checkpoints;

  explicit Outputs(const Settings& settings) : _has_run_out_of_memory(false), series(settings) {}

  static Outputs& of(const Recording& recording) {
    assert(recording.attachment() != nullptr, "only a recording that was opened has them");
    return *static_cast<Outputs*>(recording.attachment());
  }

  // True the first time.
  bool claim_out_of_memory() { return !Atomic::cmpxchg(&_has_run_out_of_memory, false, true); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLEROUTPUTS_HPP
