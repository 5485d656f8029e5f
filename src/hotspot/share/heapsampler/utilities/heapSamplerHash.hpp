// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERHASH_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERHASH_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// 64-bit hashing, strong enough that equal hashes stand for equal stacks.
class Hash : AllStatic {
public:
  static const uint64_t seed = UCONST64(0x243f6a8885a308d3);
  static const uint64_t golden_ratio = UCONST64(0x9e3779b97f4a7c15);

  // One step of a running hash. Pass the result through finish() before using part of it.
  static uint64_t add(uint64_t hash, uint64_t value) {
    hash = (hash + value) * golden_ratio;
    return hash ^ (hash >> 32);
  }

  // The output function of SplitMix64.
  static uint64_t finish(uint64_t hash) {
    hash = (hash ^ (hash >> 30)) * UCONST64(0xbf58476d1ce4e5b9);
    hash = (hash ^ (hash >> 27)) * UCONST64(0x94d049bb133111eb);
    return hash ^ (hash >> 31);
  }

  static uint64_t of(uint64_t a, uint64_t b) { return finish(finish(seed + a) + b); }

  static uint64_t of_bytes(const void* bytes, size_t length) {
    uint64_t hash = add(seed, length);
    for (size_t i = 0; i < length; i += sizeof(uint32_t)) {
      uint32_t chunk = 0;
      memcpy(&chunk, (const char*)bytes + i, MIN2(sizeof(chunk), length - i));
      hash = add(hash, chunk);
    }
    return finish(hash);
  }

  // Uniform in [0, 1).
  static double to_fraction(uint64_t hash) { return (double)(int64_t)(hash >> 11) / (double)(CONST64(1) << 53); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERHASH_HPP
