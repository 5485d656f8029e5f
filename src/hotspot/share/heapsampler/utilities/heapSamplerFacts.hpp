// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERFACTS_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERFACTS_HPP

#include "heapsampler/utilities/heapSamplerBuffer.hpp"

namespace heapsampler {

// Facts in the form "key: value". They are the lines of HeapSampler.status and the comments of a profile.
class Facts : public StackObj {
  Buffer _facts; // each ends with a zero byte

public:
  void add(const char* key, const char* format, ...) ATTRIBUTE_PRINTF(3, 4);
  void add_number(const char* key, uint64_t value) { add(key, UINT64_FORMAT, value); }
  void add_time(const char* key, jlong millis);

  // Null if there is none with this key.
  const char* value_of(const char* key) const;

  bool has_failed() const { return _facts.has_failed(); }

  template <typename F>
  void for_each(F f) const {
    const char* const end = _facts.text() + _facts.length();
    for (const char* fact = _facts.text(); fact < end; fact += strlen(fact) + 1) {
      f(fact);
    }
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERFACTS_HPP
