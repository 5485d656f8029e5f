// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLEROUTPUTS_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLEROUTPUTS_HPP

#include "heapsampler/heap/heapSamplerAutoGc.hpp"
#include "heapsampler/output/heapSamplerCheckpoints.hpp"
#include "heapsampler/output/heapSamplerSeries.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "utilities/population_count.hpp"

namespace heapsampler {

// What is kept for each open recording between the profiles that it writes unasked.
class Outputs : public Recording::Attachment {
  uint _errors_seen; // a bit for each Occasion

public:
  Series series;
  AutoGc auto_gc;
  Checkpoints checkpoints;

  explicit Outputs(const Settings& settings) : _errors_seen(0), series(settings) {}

  static Outputs& of(const Recording& recording) {
    assert(recording.attachment() != nullptr, "only a recording that was opened has them");
    return *static_cast<Outputs*>(recording.attachment());
  }

  // Counts a kind of OutOfMemoryError. Gives 0 if it has come before, and else how many kinds there have been.
  // One thread at a time may call it.
  uint count_error(Recording::Occasion occasion) {
    const uint before = _errors_seen;
    _errors_seen |= 1u << (uint)occasion;
    return _errors_seen == before ? 0 : population_count(_errors_seen);
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLEROUTPUTS_HPP
