// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVETHREAD_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVETHREAD_HPP

#include "heapsampler/utilities/heapSamplerRandom.hpp"
#include "memory/allocation.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

class DeferredSamples;
struct Forwarder;

// What the native hooks keep for a thread. HotSpot may not know the thread, so this is in thread-local
// storage. It starts as zeros.
struct NativeThread {
  int64_t distance;          // so many more bytes may be allocated without a sample
  uint64_t rate_plus_one;    // that the distance was drawn for
  const Forwarder* wrapper;  // the last call, if it was to a function that allocates through malloc
  bool is_inside;            // see Inside
  uint lane_hint;
  Random random;
  DeferredSamples* deferred; // null if there are none

  static NativeThread& current() {
    NativeThread* thread = &_current;
    // Finding it is a call, which the compiler would repeat at each use.
    NOT_WINDOWS(asm("" : "+r"(thread));)
    return *thread;
  }

  // While a thread is inside a hook, the hooks pass its calls through. Such calls come about when another
  // profiler has redirected malloc too. They would count twice, or wait for a lock that the thread holds.
  class Inside : public StackObj {
    NativeThread& _thread;
    const bool _was_inside;
  public:
    explicit Inside(NativeThread& thread = current()) : _thread(thread), _was_inside(thread.is_inside) { thread.is_inside = true; }
    ~Inside() { _thread.is_inside = _was_inside; }
  };

private:
  static THREAD_LOCAL NativeThread _current;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVETHREAD_HPP
