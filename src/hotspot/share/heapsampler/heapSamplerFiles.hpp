// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAPSAMPLERFILES_HPP
#define SHARE_HEAPSAMPLER_HEAPSAMPLERFILES_HPP

#include "heapsampler/heapSamplerBlocks.hpp"
#include "heapsampler/heapSamplerBuffer.hpp"
#include "heapsampler/heapSamplerError.hpp"

// Names and writes profile files, and remembers those that one recording wrote at intervals.
// The caller may be held up by a disk, so a Java thread should be blocked.
class HeapSampler::Files {
  // Enough to name the file again, and to tell that it is still the same one.
  struct Written {
    jlong millis;
    uint64_t inode;
    uint64_t size;
  };

  const Options& _options;
  Memory _memory;
  Blocks<Written> _periodic; // oldest first
  jlong _next_periodic_nanos;
  bool _last_periodic_failed;
  bool _wrote_oom;

  uint32_t least_missed() const;
  void remove(uint32_t index);

public:
  static constexpr const char* default_pattern = "heap-%p-%t.pb.gz";

  explicit Files(const Options& options);

  static void check_pattern(const char* pattern, Error& error);
  // Creates the folder, and makes sure that a file can be written there.
  static void check_writable(const char* pattern, Error& error);
  // Only warns if the file is the default one.
  static void check_at_start(const Options& options, Error& error);

  // The time for a new file's name. No two calls give the same.
  static jlong unique_millis();
  // Gives an absolute path.
  static void expand(const char* pattern, jlong millis, Buffer& path);
  static void mark_as_oom(Buffer& path);

  // The file appears whole or not at all, and only its owner can read it.
  static void write(const Buffer& path, const Buffer& content, Error& error);

  // For the timer thread alone.
  jlong& next_periodic_nanos() { return _next_periodic_nanos; }
  bool& last_periodic_failed() { return _last_periodic_failed; }
  // Deletes an earlier file if there are now too many.
  void wrote_periodic(const Buffer& path, jlong millis);

  // True the first time.
  bool claim_oom() { return !Atomic::cmpxchg(&_wrote_oom, false, true); }
};

#endif // SHARE_HEAPSAMPLER_HEAPSAMPLERFILES_HPP
