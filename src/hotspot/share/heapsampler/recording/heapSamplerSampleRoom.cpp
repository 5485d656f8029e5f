// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerSampleRoom.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"

namespace heapsampler {

static Recording* pin_largest() {
  Recording* largest = nullptr;
  Registry::for_each([&](Recording& recording) {
    if (largest == nullptr || recording.sample_bytes() > largest->sample_bytes()) {
      Registry::pin(&recording);
      if (largest != nullptr) {
        Registry::unpin(largest);
      }
      largest = &recording;
    }
  });
  return largest;
}

// One slice usually frees more than a lane adds, but it may meet only large objects, which stay.
// Then a few slices at a time get past those before memory runs out.
void SampleRoom::make_if_tight() {
  assert_holds_no_nosafepoint_lock();
  const uint most_slices = 6;
  for (uint slice = 0; slice < most_slices && (slice == 0 ? Memory::samples_are_tight() : Memory::samples_are_overflowing()); slice++) {
    Recording* const largest = pin_largest();
    largest->thin_one_slice();
    Registry::unpin(largest);
  }
}

} // namespace heapsampler
