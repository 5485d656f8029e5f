// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerSamples.hpp"
#include "heapsampler/heap/heapSamplerThinning.hpp"

namespace heapsampler {

// A slice follows each batch of some 200 new samples, and takes about 0.1 ms. On average it drops a
// third of its samples or more, which is six times as many as came.
static const uint32_t slice_length = 4096;
static const double most_that_may_stay = 2.0 / 3;

bool Thinning::stays(Sample& sample) {
  return Statistics::stays_at_level(_samples._random, sample, _samples._rate, _samples._counts.level);
}

// Estimated from a few samples that are spread evenly over both lists.
double Thinning::share_that_stays(uint level) const {
  const uint probes = 128;
  const uint64_t rate = Statistics::rate_at_level(_samples._rate, level);
  const uint32_t old_count = _samples._old.length();
  const uint64_t count = (uint64_t)old_count + _samples._young.length();
  double sum = 0;
  for (uint probe = 0; probe < probes && count > 0; probe++) {
    const uint32_t index = (uint32_t)(count * probe / probes);
    const Sample& sample = index < old_count ? _samples._old[index] : _samples._young[index - old_count];
    sum += MIN2(sample.weight(_samples._rate) / Statistics::weight(sample.bytes(), rate), 1.0);
  }
  return sum / probes;
}

// Objects that are much larger than the rate all stay when it doubles, so one step may not be enough.
void Thinning::raise_level() {
  Samples::Counts& counts = _samples._counts;
  counts.was_thinned = true;
  do {
    counts.level = MIN2(counts.level + 1, uint{Statistics::max_level});
  } while (counts.level < Statistics::max_level && share_that_stays(counts.level) > most_that_may_stay);
}

void Thinning::advance() {
  _samples._lock.assert_held();
  if (_samples.free_young_blocks(0)) {
    return;
  }
  if (!_is_under_way) {
    raise_level();
    _young_pass = {};
    _old_pass = {};
  }
  uint32_t budget = slice_length;
  auto keep = [&](Sample& sample) {
    const bool is_kept = stays(sample);
    _samples._counts.dropped += !is_kept;
    return is_kept;
  };
  // The young list comes first, because samples move from there to the old one.
  _is_under_way = _samples._young.filter(_young_pass, budget, keep) || _samples._old.filter(_old_pass, budget, keep);
  _samples._young.free_blocks(0, UINT32_MAX);
  _samples._old.free_blocks(0, UINT32_MAX);
}

void Thinning::relax() {
  if (_samples._counts.level > 0 && Memory::samples_have_plenty()) {
    _samples._counts.level--;
    _is_under_way = false;
  }
}

} // namespace heapsampler
