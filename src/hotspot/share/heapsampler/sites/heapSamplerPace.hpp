// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERPACE_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERPACE_HPP

#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "utilities/debug.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// How many samples were taken in each stretch of a recording, which shows when the program was busy.
// The stretches are equally long. When time has run past the last, neighbours merge.
class Pace {
  static const uint capacity = 64;

  jlong _start_nanos = 0;
  int _shift = 24; // a stretch has 2^_shift nanoseconds; at first 17 ms
  uint64_t _samples[capacity] = {};

  uint64_t stretch_of(jlong nanos) const { return (uint64_t)MAX2<jlong>(nanos - _start_nanos, 0) >> _shift; }

public:
  void start(jlong nanos) { _start_nanos = nanos; }

  void reach(jlong nanos) {
    for (; stretch_of(nanos) >= capacity; _shift++) {
      for (uint i = 0; i < capacity; i++) {
        _samples[i] = i < capacity / 2 ? _samples[2 * i] + _samples[2 * i + 1] : 0;
      }
    }
  }

  void count(jlong nanos) {
    reach(nanos);
    _samples[stretch_of(nanos)]++;
  }

  // The other must have the same start.
  void add(const Pace& other) {
    reach(_start_nanos + ((jlong)(capacity - 1) << other._shift));
    for (uint i = 0; i < capacity; i++) {
      _samples[i >> (_shift - other._shift)] += other._samples[i];
    }
  }

  // Gives each stretch up to the one with this moment, which must have been reached.
  void describe(jlong nanos, Facts& facts) const {
    assert(stretch_of(nanos) < capacity, "not reached");
    Buffer counts;
    for (uint i = 0; i <= stretch_of(nanos); i++) {
      counts.print(" " UINT64_FORMAT, _samples[i]);
    }
    facts.add("samples_over_time", "each " JLONG_FORMAT " ns%s", (jlong)1 << _shift, counts.text());
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERPACE_HPP
