// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERGZIP_HPP
#define SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERGZIP_HPP

#include "heapsampler/utilities/heapSamplerBuffer.hpp"

// Compresses with the zlib that java.base ships. Each piece becomes a gzip member of its own.
class HeapSampler::Gzip : AllStatic {
public:
  // Comes first, since it may have to load the library. A Java thread must be in the VM.
  static bool prepare();

  static bool append(Buffer& out, const Buffer& piece);
};

#endif // SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERGZIP_HPP
