// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVELANE_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVELANE_HPP

#include "heapsampler/native/heapSamplerNativeSample.hpp"
#include "heapsampler/sites/heapSamplerLane.hpp"
#include "heapsampler/sites/heapSamplerPace.hpp"

namespace heapsampler {

// A Lane of a native recording. Its samples are already in the AddressTable, since they may be freed at
// any moment. Emptying the lane counts them for their sites, and tells the table which those are.
class NativeLane : public Lane {
public:
  struct Setup {
    StackEngine& stack_engine;
    bool labels_threads;
    uint64_t rate;
  };

private:
  NativeSample _waiting[capacity];
  const uint64_t _rate;

public:
  explicit NativeLane(const Setup& setup) : Lane(setup.stack_engine, setup.labels_threads), _rate(setup.rate) {}

  void take_sample(JavaThread* thread, const NativeSample& sample);

  // Does the part of emptying that needs no other lock.
  void prepare() { prepare_stacks(); }
  // Needs prepare() first, and the recording's lock. Returns the sum of the stacks' depths.
  uint64_t empty_into(Sites& sites, Pace& pace);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVELANE_HPP
