// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_INLINE_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_INLINE_HPP

#include "heapsampler/recording/heapSamplerRecording.hpp"

#include "heapsampler/recording/heapSamplerSampleRoom.hpp"

namespace heapsampler {

template <typename L, typename F>
void Recording::empty_and_unlock(Lanes<L>& lanes, L* lane, bool must_wait, F empty) {
  lane->prepare();
  if (must_wait) {
    _lock.lock();
  } else if (!_lock.try_lock()) {
    return lane->unlock();
  }
  empty(*lane);
  _lock.unlock();
  lane->unlock();
  SampleRoom::make_if_tight();
  if (_stack_engine.cache().has_retired_tables()) {
    lanes.let_go_of_retired_tables();
  }
}

template <typename L, typename F>
void Recording::empty_all(Lanes<L>& lanes, F empty) {
  lanes.for_each([&](L& lane) {
    lane.lock();
    if (lane.is_empty()) {
      lane.unlock();
    } else {
      empty_and_unlock(lanes, &lane, true /* must_wait */, empty);
    }
  });
}

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_INLINE_HPP
