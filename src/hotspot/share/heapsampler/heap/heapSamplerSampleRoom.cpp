// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerHeapRecording.hpp"
#include "heapsampler/heap/heapSamplerSampleRoom.hpp"
#include "logging/log.hpp"

namespace heapsampler {

HeapRecording* SampleRoom::pin_largest() {
  HeapRecording* largest = nullptr;
  HeapRecording::for_each([&](HeapRecording& recording) {
    if (largest == nullptr || recording._samples.memory().size() > largest->_samples.memory().size()) {
      Registry::pin(&recording);
      if (largest != nullptr) {
        Registry::unpin(largest);
      }
      largest = &recording;
    }
  });
  return largest;
}

void SampleRoom::thin_one_slice(HeapRecording& recording) {
  const FairLock::Locker locker(recording.lock());
  const Samples::Counts& counts = recording._samples.counts();
  const uint level_before = counts.level;
  // Another thread may have made room while this one waited.
  if (Memory::samples_are_tight()) {
    recording._samples.thinning().advance();
  }
  if (counts.level != level_before) {
    log_debug(heapsampler)("Recording \"%s\" is at the memory limit and follows a sample per " UINT64_FORMAT " bytes",
                           recording.settings().name, Statistics::rate_at_level(recording.settings().rate, counts.level));
  }
}

// One slice usually frees more than a lane adds, but it may meet only large objects, which stay.
// Then a few slices at a time get past those before memory runs out.
void SampleRoom::make_if_tight() {
  assert_holds_no_nosafepoint_lock();
  const uint most_slices = 6;
  for (uint slice = 0; slice < most_slices && (slice == 0 ? Memory::samples_are_tight() : Memory::samples_are_overflowing()); slice++) {
    HeapRecording* const largest = pin_largest();
    thin_one_slice(*largest);
    Registry::unpin(largest);
  }
}

} // namespace heapsampler
