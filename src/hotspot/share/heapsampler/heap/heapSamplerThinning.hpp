// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERTHINNING_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERTHINNING_HPP

#include "heapsampler/heap/heapSamplerSampleList.hpp"

namespace heapsampler {

class Samples;

// Makes room at the memory limit by following fewer objects. It raises the recording's level, at which
// all new samples are followed, and then takes the old ones to that level a slice at a time, whenever
// memory is needed. Each sample notes its own level, so the estimates are unbiased at every moment;
// see Statistics.
class Thinning {
  Samples& _samples;
  bool _is_under_way = false;
  SampleList::Pass _young_pass;
  SampleList::Pass _old_pass;

  double share_that_stays(uint level) const;
  void raise_level();

public:
  explicit Thinning(Samples& samples) : _samples(samples) {}

  // Takes a sample to the recording's level. False if it is to be dropped.
  bool stays(Sample& sample);

  // Does one slice.
  void advance();

  // Lowers the level for new samples, if there is plenty of room.
  void relax();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERTHINNING_HPP
