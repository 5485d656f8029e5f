// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSOURCES_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSOURCES_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Gives a small id to each source of native memory: Unsafe, metaspace, or a library by the name of its file.
// An id stays valid for the life of the process, since a forwarder that holds it does.
class Sources : AllStatic {
public:
  static const uint capacity = 512;

  static const uint other = 0;
  static const uint unsafe = 1;
  static const uint metaspace = 2;

  // The last part of a path.
  static const char* file_of(const char* path);

  // Gives `other` once there are too many. Any thread may call these.
  static uint of_library(const char* path);
  static const char* name(uint source);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSOURCES_HPP
