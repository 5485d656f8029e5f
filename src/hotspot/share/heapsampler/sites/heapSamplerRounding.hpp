// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERROUNDING_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERROUNDING_HPP

#include "heapsampler/sites/heapSamplerSites.hpp"
#include "heapsampler/sites/heapSamplerStatistics.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "utilities/powerOfTwo.hpp"

namespace heapsampler {

// How estimates become the whole numbers of a profile's rows.
class Rounding : AllStatic {
public:
  static int64_t nearest(double value) { return (int64_t)(value + 0.5); }

  // What Statistics::round_unbiased() needs for the counts of one site.
  static double offset_for(const Sites::Site& site) { return Hash::to_fraction(Hash::finish(site.hash)); }

  // Adds to a total, and returns how much the rounded total has grown. Rounded like that, the rows
  // of a site add up the same however its ages are grouped.
  static int64_t add(double& total, double value, double offset) {
    const int64_t before = Statistics::round_unbiased(total, offset);
    return Statistics::round_unbiased(total += value, offset) - before;
  }

  // Ages that agree in their six highest bits share a row.
  static uint64_t age_range(uint64_t millis) {
    const int dropped_bits = MAX2(log2i_graceful(millis) - 5, 0);
    return millis >> dropped_bits << dropped_bits;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERROUNDING_HPP
