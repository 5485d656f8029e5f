// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSTACKLESSTOTALS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSTACKLESSTOTALS_HPP

#include "heapsampler/native/heapSamplerNativeSample.hpp"
#include "heapsampler/sites/heapSamplerPace.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"
#include "utilities/powerOfTwo.hpp"

namespace heapsampler {

// Adds up one recording's samples that have no Java stack, by source and range of sizes. It stands beside
// the Sites, since a thread that HotSpot does not know cannot take the recording's lock.
class StacklessTotals {
public:
  struct Entry {
    uint16_t source;
    uint16_t size_range; // 0 in a free entry
    double allocations;
    double bytes;
  };

  static const uint capacity = 256;

  static uint16_t size_range(uint64_t bytes) { return (uint16_t)(1 + log2i(bytes)); }

private:
  SpinLock _lock;
  Pace _pace;
  Entry _entries[capacity] = {}; // the last takes what finds no room, as Sources::other

  Entry& entry_for(uint16_t source, uint16_t range) {
    const uint first = (uint)(Hash::of(source, range) % (capacity - 1));
    for (uint i = 0; i < capacity - 1; i++) {
      Entry& entry = _entries[(first + i) % (capacity - 1)];
      if (entry.size_range == 0) {
        entry = {source, range};
      }
      if (entry.source == source && entry.size_range == range) {
        return entry;
      }
    }
    return _entries[capacity - 1];
  }

public:
  void start(jlong nanos) {
    const SpinLock::Locker locker(_lock);
    _pace.start(nanos);
  }

  void count(const NativeSample& sample, double weight) {
    const SpinLock::Locker locker(_lock);
    Entry& entry = entry_for((uint16_t)sample.source, size_range(sample.bytes));
    entry.allocations += weight;
    entry.bytes += weight * (double)sample.bytes;
    _pace.count((jlong)sample.millis * NANOSECS_PER_MILLISEC);
  }

  Entry entry(uint index) {
    const SpinLock::Locker locker(_lock);
    return _entries[index];
  }

  Pace pace() {
    const SpinLock::Locker locker(_lock);
    return _pace;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSTACKLESSTOTALS_HPP
