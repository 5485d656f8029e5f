// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERGZIP_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERGZIP_HPP

#include "heapsampler/utilities/heapSamplerBuffer.hpp"

namespace heapsampler {

// Compresses pieces into one gzip member, since some readers ignore all members but the first.
// It uses the zlib that java.base ships, through heapSamplerDeflate.c in libzip.
class Gzip : public StackObj {
  Buffer& _out;
  void* const _stream;
  bool _has_failed;

public:
  // Comes first, since it may have to load the library. A Java thread must be in the VM.
  static bool prepare();

  explicit Gzip(Buffer& out);
  ~Gzip();
  NONCOPYABLE(Gzip);

  void append(const Buffer& piece, bool is_last);

  // For lack of memory.
  bool has_failed() const { return _has_failed || _out.has_failed(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERGZIP_HPP
