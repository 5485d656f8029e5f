// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERDIRECTMEMORYERROR_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERDIRECTMEMORYERROR_HPP

#include "memory/allStatic.hpp"
#include "runtime/handles.hpp"

class JavaThread;

namespace heapsampler {

// Recognizes an OutOfMemoryError for direct memory. Java code throws those, and the VM hears of one
// only when its constructor asks for the stack trace. Looking then leaves the class library as it is.
class DirectMemoryError : AllStatic {
public:
  // Writes the profiles if the throwable is such an error.
  static void check(JavaThread* thread, Handle throwable);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERDIRECTMEMORYERROR_HPP
