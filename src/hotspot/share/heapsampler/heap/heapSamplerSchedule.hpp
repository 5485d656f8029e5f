// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSCHEDULE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSCHEDULE_HPP

#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "heapsampler/utilities/heapSamplerRandom.hpp"
#include "oops/oopsHierarchy.hpp"

class JavaThread;

namespace heapsampler {

class HeapRecording;

// When one thread takes its next sample for each running recording. Positions count the
// bytes that the thread has allocated, in TLABs and outside, without the waste in TLABs.
// It lives in the JavaThread, starts as zeros, and only that thread touches it.
class Schedule {
  struct Entry {
    HeapRecording* recording;
    uint64_t recording_id;
    uint64_t next; // the first object to end past this position is a sample
  };

  static const uint64_t never = UINT64_MAX;

  // A thread may use these until its next safepoint check.
  static HeapRecording* volatile _running[max_recordings];
  static volatile uint _running_version;

  uint _version;
  uint _count;
  uint _lane_hint;
  bool _has_filters; // whether any recording samples only one thread
  Random _random;
  Entry _entries[max_recordings];

  static void replace(HeapRecording* old_value, HeapRecording* new_value);
  void catch_up(uint version, uint64_t position);
  void apply_filters(JavaThread* thread, uint64_t position);

public:
  // When these return, every thread has seen the change.
  static void add(HeapRecording* recording) { replace(nullptr, recording); }
  static void remove(HeapRecording* recording) { replace(recording, nullptr); }

  // Sends the thread's next allocation to the slow path.
  static void interrupt(JavaThread* thread);

  // Whether the thread now runs one that a recording has chosen; see ThreadFilter.
  static bool runs_chosen_thread(JavaThread* thread);

  inline void allocated(JavaThread* thread, oop object, Klass* klass, size_t words);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSCHEDULE_HPP
