// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerHeapProfile.hpp"
#include "heapsampler/heap/heapSamplerObjectPointers.inline.hpp"
#include "heapsampler/heap/heapSamplerRows.hpp"
#include "heapsampler/paths/heapSamplerSearchPause.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"

namespace heapsampler {

oop HeapProfile::object(uint32_t index) const {
  return ObjectPointers::peek_at_safepoint(_snapshot.sample(index));
}

// Both happen in one pause, since no collector updates the addresses in a snapshot.
bool HeapProfile::take_snapshot_with_paths(jlong limit_nanos, Facts& comments) {
  bool succeeded = false;
  SearchPause::run([&](jlong start) {
    succeeded = _snapshot.take() && _paths.search(*this, start, limit_nanos, comments);
  });
  return succeeded;
}

bool HeapProfile::encode(const Paths* paths, const Facts& comments, ProfileOutput output) const {
  HeapRecording& recording = _snapshot.recording();
  const HeapRecording::Summary& summary = _snapshot.summary();
  ProfileWriter writer(Rows::layout, output);
  if (!writer.begin(recording.settings().rate, summary.now_epoch_nanos, summary.now_nanos - summary.start_nanos)) {
    return false;
  }
  Facts own;
  recording.describe(summary, own);
  writer.add_comments(own);
  writer.add_comments(comments);
  return Rows(_snapshot, paths, writer).write() && writer.finish();
}

bool HeapProfile::write(const DumpSettings& dump, Facts& comments, ProfileOutput output) {
  bool succeeded = !dump.paths || take_snapshot_with_paths(dump.paths_limit_nanos, comments);
  Blocking::run([&] {
    succeeded = succeeded && (dump.paths || _snapshot.take()) && encode(dump.paths ? &_paths : nullptr, comments, output);
  });
  return succeeded;
}

} // namespace heapsampler
