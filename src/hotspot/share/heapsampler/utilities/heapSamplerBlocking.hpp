// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKING_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKING_HPP

#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "memory/allocation.hpp"
#include "memory/allStatic.hpp"
#include "runtime/interfaceSupport.inline.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/semaphore.inline.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Waiting and long work that hold up no safepoint, for code that both Java threads (in the VM)
// and the sampler's own thread run.
class Blocking : AllStatic {
public:
  // f must touch no oop and no metadata.
  template <typename F>
  static void run(F f) {
    Thread* const thread = Thread::current_or_null(); // there is none in Agent_OnLoad
    if (thread != nullptr && thread->is_Java_thread()) {
      ThreadBlockInVM blocked(JavaThread::cast(thread));
      f();
    } else {
      f();
    }
  }

  class Locker;

  // Unlike a Mutex, it may be held while Java code runs or a library loads. It comes before all other locks.
  class Lock {
    friend class Locker;
    Semaphore _semaphore;

  public:
    Lock() : _semaphore(1) {}
  };

  class Locker : public StackObj {
    Semaphore& _semaphore;

  public:
    explicit Locker(Lock& lock) : _semaphore(lock._semaphore) {
      assert_holds_no_nosafepoint_lock();
      run([&] { _semaphore.wait(); });
    }
    ~Locker() { _semaphore.signal(); }
  };
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKING_HPP
