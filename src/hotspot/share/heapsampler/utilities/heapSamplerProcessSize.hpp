// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERPROCESSSIZE_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERPROCESSSIZE_HPP

#include "heapsampler/utilities/heapSamplerFacts.hpp"

namespace heapsampler {

// How much memory the process has at one moment, and the parts of it that the JVM can name.
struct ProcessSize {
  size_t resident;
  size_t heap_resident;
  size_t code_cache;

  // A Java thread must be in the VM.
  static ProcessSize now();
  // The suffix ends each key.
  void describe(Facts& facts, const char* suffix) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERPROCESSSIZE_HPP
