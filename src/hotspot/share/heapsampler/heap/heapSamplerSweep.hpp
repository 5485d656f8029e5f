// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSWEEP_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSWEEP_HPP

#include "heapsampler/heap/heapSamplerSampleList.hpp"

namespace heapsampler {

class Samples;

// Brings a recording's samples up to date after a collection: it removes the dead, ages the
// survivors, and notes a new peak. It goes in slices, so that a collection that runs beside
// the program keeps no thread waiting. Until it is finished the ages are in disorder, so
// whoever needs them helps to finish it first.
class Sweep {
  // In their order. The last three are only for a whole-heap collection that leaves more than any before.
  enum class Phase { finished, young, old, spare_memory, clearing_peak, young_peak, old_peak };

  Samples& _samples;
  Phase _phase = Phase::finished;
  Collection _kind = Collection::young;
  uint32_t _collection = 0;         // its number, or 0 if it does not count
  uint32_t _collections_before = 0; // that counted
  uint32_t _young_deaths = 0;
  uint32_t _sites_to_clear = 0;
  double _reachable_bytes = 0;
  double _peak_bytes = 0;

  bool keeps(Sample& sample, bool is_young);
  bool add_to_peak(SampleList& list, uint32_t& budget);
  bool advance_phase(uint32_t& budget);
  Phase begin_next_phase();

public:
  explicit Sweep(Samples& samples) : _samples(samples) {}

  // The living have survived the cycle, unless its number is 0.
  void begin(Collection kind, Cycle cycle);

  // Does one slice. False once it is finished.
  bool advance();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSWEEP_HPP
