// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERGARBAGE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERGARBAGE_HPP

#include "heapsampler/heap/heapSamplerSample.hpp"
#include "heapsampler/utilities/heapSamplerCopyable.hpp"
#include "heapsampler/utilities/heapSamplerRandom.hpp"

namespace heapsampler {

// The two lists of collected samples that JVMTI agents read. Guarded by the recording's lock.
class Garbage {
  Memory& _memory;
  uint32_t _capacity;
  uint64_t _count;
  uint32_t _oldest;        // in _recent, which becomes a ring when it is full
  uint32_t _in_collection; // how many of _recent are from the collection that is being swept
  Copyable<Sample> _recent;
  Copyable<Sample> _subset;

  void grow(const Sample& sample, Random& random);

public:
  Garbage(Memory& memory, uint32_t capacity) :
    _memory(memory), _capacity(capacity), _count(0), _oldest(0), _in_collection(0), _recent(memory), _subset(memory) {}

  // A collection's samples come youngest first. If they are too many for the recent list, it takes the youngest.
  void add(const Sample& sample, Random& random) {
    if (_count < _capacity) {
      grow(sample, random);
    } else if (_capacity > 0) {
      if (_in_collection < _capacity) {
        _in_collection++;
        _recent.change(_oldest) = sample;
        _oldest = _oldest + 1 == _capacity ? 0 : _oldest + 1;
      }

      // Reservoir sampling: each of the samples so far is in the subset with the same chance.
      const uint64_t place = (uint64_t)(random.next_fraction() * (double)++_count);
      if (place < _capacity) {
        _subset.change((uint32_t)place) = sample;
      }
    }
  }

  // Puts the collection's samples in order, the youngest last.
  void collection_ended();

  Copyable<Sample>& recent() { return _recent; }
  uint32_t oldest_recent() const { return _oldest; }
  Copyable<Sample>& subset() { return _subset; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERGARBAGE_HPP
