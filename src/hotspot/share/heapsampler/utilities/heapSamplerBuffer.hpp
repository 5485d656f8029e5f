// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBUFFER_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBUFFER_HPP

#include "memory/allocation.hpp"
#include "utilities/compilerWarnings.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Growing bytes in transient memory. If memory runs out it ignores further additions and
// says so in has_failed(), which its users need ask only once, at the end.
class Buffer : public StackObj {
  char* _bytes = nullptr;
  size_t _length = 0;
  size_t _capacity = 0;
  bool _has_failed = false;

  bool grow(size_t extra);

public:
  Buffer() = default;
  ~Buffer();
  NONCOPYABLE(Buffer);

  // Room for `extra` bytes after the end, or null. What is written there counts after advance().
  char* room(size_t extra) { return _length + extra < _capacity || grow(extra) ? _bytes + _length : nullptr; }
  void advance(size_t count) { _length += count; }

  void append(const void* bytes, size_t count) {
    if (char* const place = room(count)) {
      memcpy(place, bytes, count);
      advance(count);
    }
  }
  void append(const char* text) { append(text, strlen(text)); }
  void append(char c) { append(&c, 1); }
  void print(const char* format, ...) ATTRIBUTE_PRINTF(2, 3);
  void vprint(const char* format, va_list arguments) ATTRIBUTE_PRINTF(2, 0);

  void truncate(size_t length) { _length = MIN2(_length, length); }
  void clear() { _length = 0; }

  size_t length() const { return _length; }
  bool has_failed() const { return _has_failed; }

  // The bytes, followed by a zero.
  const char* text() const {
    if (_bytes == nullptr) {
      return "";
    }
    _bytes[_length] = '\0';
    return _bytes;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBUFFER_HPP
