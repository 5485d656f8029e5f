// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerSources.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"
#include "runtime/os.hpp"

namespace heapsampler {

static SpinLock lock;
static const char* names[Sources::capacity] = {"[other]", "Unsafe", "metaspace"};
static const uint first_library = Sources::metaspace + 1;

const char* Sources::file_of(const char* path) {
  const char* const slash = strrchr(path, '/');
  return slash == nullptr ? path : slash + 1;
}

uint Sources::of_library(const char* path) {
  const char* const file = file_of(path);
  const SpinLock::Locker locker(lock);
  for (uint id = first_library; id < capacity; id++) {
    if (names[id] == nullptr && (names[id] = os::strdup(file, mtServiceability)) == nullptr) {
      break;
    }
    if (strcmp(names[id], file) == 0) {
      return id;
    }
  }
  return other;
}

const char* Sources::name(uint source) {
  const SpinLock::Locker locker(lock);
  return names[source];
}

} // namespace heapsampler
