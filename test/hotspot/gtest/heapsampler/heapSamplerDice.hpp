// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef GTEST_HEAPSAMPLER_HEAPSAMPLERDICE_HPP
#define GTEST_HEAPSAMPLER_HEAPSAMPLERDICE_HPP

#include "heapsampler/utilities/heapSamplerHash.hpp"

// Random numbers that are the same in every run.
class HeapSamplerDice {
  uint64_t _rolls = 0;

public:
  uint32_t below(uint32_t bound) { return (uint32_t)(heapsampler::Hash::of(++_rolls, 0) % bound); }
};

#endif // GTEST_HEAPSAMPLER_HEAPSAMPLERDICE_HPP
