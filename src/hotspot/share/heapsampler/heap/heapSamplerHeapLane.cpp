// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerHeapLane.hpp"

namespace heapsampler {

HeapLane::HeapLane(const Setup& setup) :
  Lane(setup.stack_engine, setup.labels_threads),
  _waiting(),
  _rate(setup.rate),
  _distance_sum(0) {
  _random.seed();
  for (Waiting& waiting : _waiting) {
    waiting.distance = Statistics::draw_distance(_random, _rate);
  }
}

void HeapLane::prepare() {
  // In a loop of their own, the logarithms' waits for their table overlap.
  for (uint i = prepared_count(); i < count(); i++) {
    _distance_sum += _waiting[i].distance;
    _waiting[i].distance = Statistics::draw_distance(_random, _rate);
  }
  prepare_stacks();
}

void HeapLane::empty_into(Sites& sites, Samples& samples, Counts& counts) {
  const uint length = count();
  uint32_t site_ids[capacity];
  counts.depth_sum += Lane::empty_into(sites, site_ids);
  counts.distances += length;
  counts.distance_sum += _distance_sum;
  _distance_sum = 0;

  for (uint i = 0; i < length; i++) {
    samples.count(_waiting[i].sample, site_ids[i]);
  }
  for (uint i = 0; i < length; i++) {
    samples.follow(_waiting[i].sample);
  }
}

} // namespace heapsampler
