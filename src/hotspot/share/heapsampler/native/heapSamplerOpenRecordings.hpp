// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLEROPENRECORDINGS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLEROPENRECORDINGS_HPP

#include "heapsampler/native/heapSamplerNativeSample.hpp"
#include "heapsampler/native/heapSamplerNativeThread.hpp"
#include "memory/allStatic.hpp"
#include "memory/padded.hpp"
#include "runtime/atomic.hpp"

namespace heapsampler {

class NativeRecording;

// Lets a hook reach the native recordings. A handshake would not wait for a thread that is in native code,
// or that HotSpot does not know. So each thread counts itself as a user while it is in a recording.
//
// A recording has a tag from when it is made until it is freed. Its samples carry that.
class OpenRecordings : AllStatic {
  static const uint tag_count = NativeSample::tag_count;

  // Threads are spread over several of these, so that they seldom write to the same memory.
  struct alignas(DEFAULT_PADDING_SIZE) Users {
    volatile uint of_tag[tag_count];
  };

  static Users _users[16];
  static NativeRecording* volatile _recordings[tag_count];
  static volatile uint _taken_tags;    // a bit for each
  static volatile uint _sampling_tags;

  static void wait_for_users(uint tag);

  template <typename F>
  static void use(NativeThread& thread, uint tag, F f) {
    volatile uint* const users = &_users[p2i(&thread) * Hash::golden_ratio >> 60].of_tag[tag];
    // Both are full fences. Either this thread sees a change, or the thread that made it sees this user.
    Atomic::inc(users);
    if (NativeRecording* const recording = Atomic::load_acquire(&_recordings[tag])) {
      f(*recording);
    }
    Atomic::dec(users);
  }

  static bool is_sampling(uint tag) { return (Atomic::load_acquire(&_sampling_tags) >> tag & 1) != 0; }

public:
  // False if all are taken.
  static bool take_tag(uint& tag);
  static void return_tag(uint tag);

  // For Control's thread. When the last two return, no hook does what they forbid any more.
  static void begin_sampling(NativeRecording& recording);
  static void end_sampling(uint tag);
  static void close(uint tag);

  // Also for Control's thread.
  static bool is_any_open();
  // Of the recordings that sample, or UINT64_MAX if none does.
  static uint64_t least_rate();

  // These call f(recording), which must not wait for a safepoint.
  template <typename F>
  static void for_each_sampling(NativeThread& thread, F f) {
    for (uint tag = 0; (Atomic::load(&_sampling_tags) >> tag) != 0; tag++) {
      if (is_sampling(tag)) {
        use(thread, tag, [&](NativeRecording& recording) {
          if (is_sampling(tag)) {
            f(recording);
          }
        });
      }
    }
  }

  template <typename F>
  static void if_open(NativeThread& thread, uint tag, F f) {
    if (Atomic::load(&_recordings[tag]) != nullptr) {
      use(thread, tag, f);
    }
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLEROPENRECORDINGS_HPP
