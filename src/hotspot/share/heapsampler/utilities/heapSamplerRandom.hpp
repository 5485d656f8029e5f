// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERRANDOM_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERRANDOM_HPP

#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "runtime/os.hpp"

namespace heapsampler {

// SplitMix64. It has no constructor, so that zeroed memory holds an unseeded one.
class Random {
  uint64_t _state;

public:
  bool is_seeded() const { return _state != 0; }

  // A thread often takes over the address of the last one, so the address alone would repeat.
  void seed() { _state = Hash::of(os::javaTimeNanos(), p2i(this)); }

  uint64_t next() { return Hash::finish(_state += Hash::golden_ratio); }

  // Uniform in [0, 1).
  double next_fraction() { return Hash::to_fraction(next()); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERRANDOM_HPP
