// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERSPINLOCK_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERSPINLOCK_HPP

#include "memory/allocation.hpp"
#include "runtime/atomic.hpp"
#include "utilities/spinYield.hpp"

namespace heapsampler {

// A lock for short work. Unlike a Mutex, it takes one atomic instruction, is ready when its memory is zero,
// and serves threads that HotSpot does not know.
class SpinLock {
  volatile int _is_locked = 0;

public:
  bool try_lock() { return Atomic::load(&_is_locked) == 0 && Atomic::xchg(&_is_locked, 1) == 0; }
  void unlock() { Atomic::release_store(&_is_locked, 0); }

  void lock() {
    if (!try_lock()) {
      for (SpinYield spinner; !try_lock();) {
        spinner.wait();
      }
    }
  }

  class Locker : public StackObj {
    SpinLock& _lock;
  public:
    explicit Locker(SpinLock& lock) : _lock(lock) { _lock.lock(); }
    ~Locker() { _lock.unlock(); }
  };
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERSPINLOCK_HPP
