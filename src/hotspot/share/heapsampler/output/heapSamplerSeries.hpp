// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERSERIES_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERSERIES_HPP

#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"

namespace heapsampler {

// The files that one recording has written at intervals, and which of them to keep.
// For the timer thread alone, but for has_file().
class Series {
  // Enough to name the file again, and to tell that it is still the same one.
  struct Written {
    jlong millis; // in its name
    jlong nanos;  // on the monotonic clock
    uint64_t inode;
    uint64_t size;
  };

  const Settings& _settings;
  Memory _memory;
  Blocks<Written> _files; // oldest first
  jlong _next_nanos;
  bool _last_failed;
  volatile bool _has_file;

  uint32_t least_missed() const;
  void remove(uint32_t index);

public:
  explicit Series(const Settings& settings);

  jlong& next_nanos() { return _next_nanos; }
  bool& last_failed() { return _last_failed; }

  bool has_file() const { return Atomic::load(&_has_file); }

  // Deletes an earlier file if there are now too many.
  void add(const Buffer& path, jlong millis);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERSERIES_HPP
