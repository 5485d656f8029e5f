// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKING_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKING_HPP

#include "heapsampler/heapSampler.hpp"
#include "runtime/interfaceSupport.inline.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/semaphore.inline.hpp"

// Waiting and long work that hold up no safepoint, for code that both Java threads (in the VM)
// and the sampler's own thread run.
class HeapSampler::Blocking : AllStatic {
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

  // Uses a semaphore as a lock, which unlike a Mutex may be held across a VM operation.
  class Locker : public StackObj {
    Semaphore& _semaphore;

  public:
    explicit Locker(Semaphore& semaphore) : _semaphore(semaphore) {
      run([&] { _semaphore.wait(); });
    }
    ~Locker() { _semaphore.signal(); }
  };
};

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKING_HPP
