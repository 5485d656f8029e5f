// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERSTATUS_HPP
#define SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERSTATUS_HPP

#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"

// Facts in the form "key: value". They are the lines of HeapSampler.status and the comments of a profile.
class HeapSampler::Status : public StackObj {
  Buffer _facts; // each ends with a zero byte

  void add_time(const char* key, jlong millis);
  void add_resident_sizes(uintptr_t heap_start, size_t heap_size);

public:
  void add(const char* key, const char* format, ...) ATTRIBUTE_PRINTF(3, 4);
  void add_number(const char* key, uint64_t value) { add(key, UINT64_FORMAT, value); }

  void add_recording(const Recording& recording, const Recording::Summary& summary);
  // The heap and the process. A Java thread must be in the VM.
  void add_process();

  bool has_failed() const { return _facts.has_failed(); }

  template <typename F>
  void for_each(F f) const {
    const char* const end = _facts.text() + _facts.length();
    for (const char* fact = _facts.text(); fact < end; fact += strlen(fact) + 1) {
      f(fact);
    }
  }
};

#endif // SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERSTATUS_HPP
