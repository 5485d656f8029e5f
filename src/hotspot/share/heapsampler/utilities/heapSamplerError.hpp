// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERERROR_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERERROR_HPP

#include "jvm_io.h"
#include "memory/allocation.hpp"
#include "utilities/compilerWarnings.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Why a request failed, in words for the user. Each interface reports it in its own way.
class Error : public StackObj {
public:
  enum Kind { none, argument, state, io, memory };

private:
  Kind _kind = none;
  char _message[5 * K] = "";

public:
  // The first error stands.
  void set(Kind kind, const char* format, ...) ATTRIBUTE_PRINTF(3, 4) {
    if (!is_set()) {
      _kind = kind;
      va_list arguments;
      va_start(arguments, format);
      jio_vsnprintf(_message, sizeof(_message), format, arguments);
      va_end(arguments);
    }
  }

  bool is_set() const { return _kind != none; }
  Kind kind() const { return _kind; }
  const char* message() const { return _message; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERERROR_HPP
