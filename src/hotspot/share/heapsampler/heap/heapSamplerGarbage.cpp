// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerGarbage.hpp"
#include "runtime/globals.hpp"

namespace heapsampler {

void Garbage::grow(const Sample& sample, Random& random) {
  // However long the agent wants the lists, they must leave room for stacks.
  const bool may_grow = _count < Blocks<Sample>::block_length * 2 ||
                        (_memory.has_room() && _count * 2 * sizeof(Sample) < HeapSamplingMaxMemory / 2);
  if (may_grow && _recent.append(sample) && _subset.append(sample)) {
    _count++;
    _in_collection++;
    return;
  }
  _memory.set_ran_short();
  _capacity = (uint32_t)_count;
  if (_recent.length() > _capacity) {
    _recent.remove_last();
  }
  add(sample, random);
}

void Garbage::collection_ended() {
  const uint32_t length = _recent.length();
  auto from_last = [&](uint32_t distance) -> Sample& { return _recent.change((_oldest + length - 1 - distance) % length); };
  for (uint32_t i = 0; i < _in_collection / 2; i++) {
    swap(from_last(i), from_last(_in_collection - 1 - i));
  }
  _in_collection = 0;
}

} // namespace heapsampler
