// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPLANE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPLANE_HPP

#include "heapsampler/heap/heapSamplerSamples.hpp"
#include "heapsampler/sites/heapSamplerLane.hpp"
#include "heapsampler/utilities/heapSamplerClock.hpp"
#include "heapsampler/utilities/heapSamplerRandom.hpp"

namespace heapsampler {

// A Lane of a heap recording. For each sample it keeps the object, and the distance to its thread's next sample.
class HeapLane : public Lane {
public:
  struct Setup {
    StackEngine& stack_engine;
    bool labels_threads;
    uint64_t rate;
  };

  // For the statistics that agents read.
  struct Counts {
    uint64_t distances;
    uint64_t distance_sum;
    uint64_t depth_sum;
  };

private:
  struct Waiting {
    Sample sample;
    uint64_t distance; // drawn in advance, for many at once
  };

  Clock _clock;
  Waiting _waiting[capacity];
  const uint64_t _rate;
  Random _random;
  uint64_t _distance_sum; // of the prepared samples

public:
  explicit HeapLane(const Setup& setup);

  // Returns the distance to the thread's next sample.
  inline uint64_t take_sample(JavaThread* thread, oop object, Klass* klass, size_t words);

  // Does the part of emptying that needs no other lock.
  void prepare();
  // Needs prepare() first, and the recording's lock.
  void empty_into(Sites& sites, Samples& samples, Counts& counts);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPLANE_HPP
