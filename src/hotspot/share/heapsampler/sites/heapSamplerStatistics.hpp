// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERSTATISTICS_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERSTATISTICS_HPP

#include "heapsampler/utilities/heapSamplerRandom.hpp"
#include "memory/allStatic.hpp"

#include <math.h>

namespace heapsampler {

// Why the estimates are unbiased.
//
// Sample points fall on a thread's stream of allocated bytes as a Poisson process with
// mean distance `rate`. An object is sampled if a point falls inside it, which for s bytes
// has probability p = 1 - exp(-s / rate), whatever came before. Counting a sample as 1 / p
// objects therefore has the expected value 1 for each object.
//
// At the memory limit objects are followed at a higher rate R'. A sample held at rate R
// stays with probability p(s, R') / p(s, R), so the object's whole chance is p(s, R') and
// its weight 1 / p(s, R'). Large objects are thus dropped last.
class Statistics : AllStatic {
public:
  // Bytes from the end of one sample to the next point. The process has no memory, so a
  // fresh distance may be drawn at any moment. An object is sampled if it ends more than
  // this many bytes on; sizes are whole numbers, so rounding down changes no outcome.
  static uint64_t draw_distance(Random& random, uint64_t rate) {
    return (uint64_t)(int64_t)(-(double)(int64_t)rate * log(1.0 - random.next_fraction()));
  }

  static double weight(uint64_t bytes, uint64_t rate) {
    if (rate == 0) {
      return 1.0;
    }
    const double x = (double)bytes / (double)rate;
    // Most objects are far smaller than the rate. For them the series is exact to 13 digits, and much quicker.
    return x > 0.25 ? -1.0 / expm1(-x) :
           1.0 / x + 0.5 + x * (1.0 / 12 - x * x * (1.0 / 720 - x * x * (1.0 / 30240 - x * x * (1.0 / 1209600))));
  }

  static bool stays(Random& random, double weight_before, double weight_after) {
    return random.next_fraction() * weight_after < weight_before;
  }

  // Each level doubles the rate at which objects are followed.
  static const uint max_level = 28;
  static uint64_t rate_at_level(uint64_t rate, uint level) {
    return level == 0 ? rate : MAX2<uint64_t>(rate, HeapWordSize) << level;
  }

  // Takes a sample to this level, unless it is there or beyond. False if it is to be dropped.
  template <typename S>
  static bool stays_at_level(Random& random, S& sample, uint64_t rate, uint level) {
    if (sample.level >= level) {
      return true;
    }
    const double weight_before = sample.weight(rate);
    sample.level = level;
    return stays(random, weight_before, sample.weight(rate));
  }

  // Plain rounding would turn every lone sample of weight 1.58 into 2 objects. With an
  // offset that is uniform in [0, 1) the expected result is the value itself, and with
  // the same offset each time a growing value never rounds to less than before.
  static int64_t round_unbiased(double value, double offset) {
    const double whole = floor(value);
    return (int64_t)whole + (value - whole + offset >= 1.0 ? 1 : 0);
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERSTATISTICS_HPP
