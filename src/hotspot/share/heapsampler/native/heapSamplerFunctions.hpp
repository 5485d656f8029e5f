// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERFUNCTIONS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERFUNCTIONS_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// How a function's arguments are to be read. Those up to `free` allocate or free by themselves.
enum class Shape : uint8_t {
  size_first,     // malloc(size)
  size_second,    // memalign(alignment, size)
  calloc,
  realloc,
  posix_memalign,
  free,           // whatever follows the address
  wrapper,        // it always calls malloc, so all that is missing there is who called
  dlsym,
  // A C++ library's operators call malloc and free. Only an allocator's own need hooks of this shape.
  operator_new,
  operator_delete
};

// The functions that a native recording needs to see.
class Functions : AllStatic {
public:
  struct Function {
    const char* name;
    Shape shape;
  };

  static const uint count = 40;
  static const Function all[count];

  // Gives `count` if it is none of them.
  static uint index_of(const char* name);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERFUNCTIONS_HPP
