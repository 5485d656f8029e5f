// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERFAIRLOCK_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERFAIRLOCK_HPP

#include "memory/allocation.hpp"
#include "runtime/atomic.hpp"
#include "runtime/mutex.hpp"
#include "runtime/os.hpp"
#include "runtime/thread.hpp"
#include "utilities/debug.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// A lock under which long work can be done in slices, with the waiting threads served in between.
// Releasing a plain Mutex for a moment is not enough: its owner would take it again before a waiter woke.
// It never checks for a safepoint, so a Java thread that waits for it also holds up safepoints.
class FairLock {
  Mutex _mutex;
  volatile uint _waiters;

  bool has_waiters() const { return Atomic::load(&_waiters) > 0; }

public:
  FairLock(Mutex::Rank rank, const char* name) : _mutex(rank, name), _waiters(0) {}

  bool try_lock() { return _mutex.try_lock(); }
  void unlock() { _mutex.unlock(); }
  bool is_held() const { return _mutex.owned_by_self(); }
  void assert_held() const { assert(is_held(), "must hold %s", _mutex.name()); }

  void lock() {
    if (!try_lock()) {
      Atomic::inc(&_waiters);
      _mutex.lock_without_safepoint_check();
      Atomic::dec(&_waiters);
    }
  }

  // For a thread that has released the lock, and is about to take it again.
  void stand_back() const {
    assert(!is_held(), "would keep the waiters out");
    if (has_waiters()) {
      os::naked_short_nanosleep(10 * 1000);
    }
  }

  // For the owner, between two slices. The VM thread goes on, since all threads wait for the end of its pause.
  void let_waiters_in() {
    assert_held();
    if (has_waiters() && !Thread::current()->is_VM_thread()) {
      unlock();
      stand_back();
      lock();
    }
  }

  class Locker : public StackObj {
    FairLock& _lock;

  public:
    explicit Locker(FairLock& lock) : _lock(lock) { _lock.lock(); }
    ~Locker() { _lock.unlock(); }
  };
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERFAIRLOCK_HPP
