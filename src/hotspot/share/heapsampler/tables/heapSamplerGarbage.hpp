// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERGARBAGE_HPP
#define SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERGARBAGE_HPP

#include "heapsampler/tables/heapSamplerSample.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerRandom.hpp"

// The two lists of collected samples that JVMTI agents read. Guarded by the recording's lock.
class HeapSampler::Garbage {
  Memory& _memory;
  uint32_t _capacity;
  uint64_t _count;
  uint32_t _oldest; // in _recent, which becomes a ring when it is full
  Blocks<Sample> _recent;
  Blocks<Sample> _subset;

  void grow(const Sample& sample, Random& random);

public:
  Garbage(Memory& memory, uint32_t capacity) :
    _memory(memory), _capacity(capacity), _count(0), _oldest(0), _recent(memory), _subset(memory) {}

  void add(const Sample& sample, Random& random) {
    if (_count < _capacity) {
      grow(sample, random);
    } else if (_capacity > 0) {
      _recent[_oldest] = sample;
      _oldest = _oldest + 1 == _capacity ? 0 : _oldest + 1;
      // Reservoir sampling: each of the samples so far is in the subset with the same chance.
      const uint64_t place = (uint64_t)(random.next_fraction() * (double)++_count);
      if (place < _capacity) {
        _subset[(uint32_t)place] = sample;
      }
    }
  }

  const Blocks<Sample>& recent() const { return _recent; }
  uint32_t oldest_recent() const { return _oldest; }
  const Blocks<Sample>& subset() const { return _subset; }
};

#endif // SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERGARBAGE_HPP
