// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVETHINNING_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVETHINNING_HPP

#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapsampler/utilities/heapSamplerRandom.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"

namespace heapsampler {

// Makes room at the memory limit by following fewer of one recording's samples. New samples are followed at the
// recording's level, and a pass takes the old ones there a slice at a time. Each sample notes its own level, so the
// estimates are unbiased at every moment; see Statistics. Any thread may use it.
class NativeThinning : private AddressTable::Filter {
  const uint _tag;
  const uint64_t _rate;
  volatile uint _level = 0;

  SpinLock _lock; // guards what follows
  bool _is_under_way = false;
  AddressTable::Pass _pass;
  Random _random;

  bool keeps(NativeSample& sample) override { return sample.tag != _tag || stays(sample, _random); }

public:
  NativeThinning(uint tag, uint64_t rate) : _tag(tag), _rate(rate) { _random.seed(); }

  uint level() const { return Atomic::load(&_level); }

  // Takes a sample to the recording's level. False if it is to be dropped.
  bool stays(NativeSample& sample, Random& random) const { return Statistics::stays_at_level(random, sample, _rate, level()); }

  // Does one slice, if memory is still tight. Each pass begins by doubling the rate.
  void advance() {
    const SpinLock::Locker locker(_lock);
    if (!Memory::samples_are_tight()) {
      return;
    }
    if (!_is_under_way) {
      Atomic::store(&_level, MIN2(_level + 1, uint{Statistics::max_level}));
      _pass = {};
    }
    _is_under_way = AddressTable::thin(_pass, *this);
  }

  // Lowers the level for new samples, if there is plenty of room.
  void relax() {
    const SpinLock::Locker locker(_lock);
    if (_level > 0 && Memory::samples_have_plenty()) {
      Atomic::store(&_level, _level - 1);
      _is_under_way = false;
    }
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVETHINNING_HPP
