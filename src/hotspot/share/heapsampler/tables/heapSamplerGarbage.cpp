// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/tables/heapSamplerGarbage.hpp"
#include "runtime/globals.hpp"

void HeapSampler::Garbage::grow(const Sample& sample, Random& random) {
  // However long the agent wants the lists, they must leave room for stacks.
  const bool may_grow = _count < Blocks<Sample>::block_length * 2 ||
                        (_memory.has_room() && _count * 2 * sizeof(Sample) < HeapSamplingMaxMemory / 2);
  if (may_grow && _recent.append(sample) && _subset.append(sample)) {
    _count++;
    return;
  }
  _memory.set_ran_short();
  _capacity = (uint32_t)_count;
  _recent.truncate(_capacity);
  add(sample, random);
}
