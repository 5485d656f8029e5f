// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "runtime/os.hpp"

namespace heapsampler {

Buffer::~Buffer() {
  os::free(_bytes);
}

bool Buffer::grow(size_t extra) {
  const size_t capacity = MAX3(_length + extra + 1, _capacity * 2, (size_t)256);
  char* const bytes = _has_failed ? nullptr : (char*)os::realloc(_bytes, capacity, mtServiceability);
  _has_failed = bytes == nullptr;
  if (!_has_failed) {
    _bytes = bytes;
    _capacity = capacity;
  }
  return !_has_failed;
}

void Buffer::print(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprint(format, arguments);
  va_end(arguments);
}

void Buffer::vprint(const char* format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const size_t count = (size_t)MAX2(os::vsnprintf(nullptr, 0, format, arguments), 0);
  if (char* const place = room(count)) {
    os::vsnprintf(place, count + 1, format, again);
    advance(count);
  }
  va_end(again);
}

} // namespace heapsampler
