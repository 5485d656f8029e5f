// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERDUMP_HPP
#define SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERDUMP_HPP

#include "heapsampler/profile/heapSamplerStatus.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"

// Makes one profile of a recording, and knows the occasions for doing so.
// A Java thread must be in the VM.
class HeapSampler::Dump : public StackObj {
  Recording& _recording;
  Status _comments;
  const volatile bool* _is_cancelled = nullptr; // see Pprof

  static bool would_delay_exit(Recording& recording);

public:
  Dump(Recording& recording, const char* trigger);

  // What Collector::collect() returned.
  void note_collection(const char* why_none);
  void note_no_collection() { _comments.add("collection", "not requested"); }

  // `options` says whether to find paths, and for how long.
  void encode(const Options& options, Buffer& profile, Error& error);
  void write(const Options& options, const Buffer& path, Error& error);

  static void periodically(Recording& recording);
  // Collects first, and writes nothing if that fails.
  static void at_checkpoint(Recording& recording, uint number, Error& error);
  // Also ends the timer thread's work.
  static void at_exit();
  static void on_out_of_memory(JavaThread* thread, Klass* klass, size_t words);
};

#endif // SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERDUMP_HPP
