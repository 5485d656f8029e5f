// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/javaThread.inline.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

#ifdef ASSERT

void assert_java_thread_in_vm() {
  assert(JavaThread::current()->thread_state() == _thread_in_vm, "must hold up safepoints");
}

void assert_objects_stay_put() {
  if (Thread::current()->is_VM_thread()) {
    assert_at_safepoint();
  } else {
    assert_java_thread_in_vm();
  }
}

void assert_holds_up_no_safepoint() {
  assert(!Thread::current()->is_Java_thread() || JavaThread::current()->thread_state() == _thread_blocked,
         "a Java thread must be blocked");
}

void assert_holds_no_nosafepoint_lock() {
  // A thread's list of locks begins with that of the lowest rank.
  const Mutex* const innermost = Thread::current()->owned_locks();
  assert(innermost == nullptr || innermost->rank() > Mutex::nosafepoint, "must not hold %s", innermost->name());
}

#endif // ASSERT

} // namespace heapsampler
