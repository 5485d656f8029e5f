// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROTOBUF_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROTOBUF_HPP

#include "heapsampler/utilities/heapSamplerBuffer.hpp"

namespace heapsampler {

// A protocol buffer message that is being written.
class Protobuf : public Buffer {
  enum WireType { varint_type = 0, length_type = 2 };

public:
  // On its own, an element of a packed field.
  void varint(uint64_t value) {
    if (char* const start = room(10)) {
      char* at = start;
      for (; value >= 0x80; value >>= 7) {
        *at++ = (char)(value | 0x80);
      }
      *at++ = (char)value;
      advance(at - start);
    }
  }

  void number(int field, uint64_t value) {
    varint(field << 3 | varint_type);
    varint(value);
  }

  void bytes(int field, const char* bytes, size_t count) {
    varint(field << 3 | length_type);
    varint(count);
    append(bytes, count);
  }

  // Adds a nested message or a packed field, and clears it for the next use.
  void take(int field, Protobuf& part) {
    bytes(field, part.text(), part.length());
    part.clear();
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROTOBUF_HPP
