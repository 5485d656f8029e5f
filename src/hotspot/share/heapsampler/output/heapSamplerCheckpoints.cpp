// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerHeapRecording.hpp"
#include "heapsampler/output/heapSamplerCheckpoints.hpp"
#include "heapsampler/output/heapSamplerTriggers.hpp"
#include "logging/log.hpp"

namespace heapsampler {

static const jlong least_gap_nanos = 250 * NANOSECS_PER_MILLISEC;
static const int time_per_checkpoint_time = 10;

jlong Checkpoints::serve(HeapRecording& recording) {
  const HeapRecording::Summary summary = recording.summary();
  const jlong elapsed = summary.now_nanos - summary.start_nanos;
  const uint64_t samples = summary.samples.taken;
  const bool has_grown = samples > _last_samples && (elapsed >= _last_elapsed_nanos / 5 * 6 || samples >= _last_samples / 5 * 6);
  if (has_grown && elapsed >= least_gap_nanos && summary.now_nanos >= _not_before_nanos) {
    Error error;
    Triggers::at_checkpoint(recording, ++_count, error);
    if (error.is_set() && !_last_failed) {
      log_warning(heapsampler)("%s", error.message());
    }
    _last_failed = error.is_set();
    _last_elapsed_nanos = elapsed;
    _last_samples = samples;
    _not_before_nanos = summary.now_nanos + time_per_checkpoint_time * (os::javaTimeNanos() - summary.now_nanos);
  }
  return MAX2(_not_before_nanos, summary.now_nanos + least_gap_nanos);
}

} // namespace heapsampler
