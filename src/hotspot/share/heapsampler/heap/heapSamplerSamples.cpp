// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerSamples.hpp"

namespace heapsampler {

Samples::Samples(const FairLock& lock, Sites& sites, Memory& table_memory, uint64_t rate, uint32_t garbage_capacity) :
  _lock(lock),
  _memory(Memory::samples),
  _sites(sites),
  _survivors(sites, table_memory),
  _rate(rate),
  _counts(),
  _young(_memory),
  _old(_memory),
  _garbage(table_memory, garbage_capacity),
  _sweep(*this),
  _thinning(*this) {
  _random.seed();
}

// Frees one slice of the young list's unused memory, keeping that for `spare` samples. False if there was none to free.
bool Samples::free_young_blocks(uint32_t spare) {
  const uint32_t blocks_per_slice = 64;
  return _young.free_blocks(spare, blocks_per_slice) > 0;
}

} // namespace heapsampler
