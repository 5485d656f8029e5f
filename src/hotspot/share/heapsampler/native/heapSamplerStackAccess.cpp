// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerStackAccess.hpp"
#include "runtime/javaThread.inline.hpp"
#include "runtime/os.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/safepointMechanism.inline.hpp"
#include "runtime/stackWatermarkSet.hpp"

namespace heapsampler {

StackAccess::Kind StackAccess::find_kind(bool is_metadata) {
  Thread* const current = Thread::current_or_null();
  if (current == nullptr) {
    return none;
  }
  if (!current->is_Java_thread() || current->is_Compiler_thread()) {
    return is_metadata ? none : jvms_own;
  }
  _thread = JavaThread::cast(current);
  const JavaThreadState state = _thread->thread_state();
  if (state == _thread_in_Java) {
    return none; // a critical downcall, which leaves no frame to start from
  }
  if (state != (is_metadata ? _thread_in_vm : _thread_in_native)) {
    return is_metadata ? none : jvms_own;
  }
  // An agent's callback may run while a virtual thread is half mounted.
  if (!_thread->has_last_Java_frame() || _thread->preempting() JVMTI_ONLY(|| _thread->is_in_VTMS_transition())) {
    return none;
  }
  return is_metadata || try_to_enter() ? now : later;
}

// In this order, the two reads miss no safepoint that had begun before them and is not over.
static bool is_safepoint_pending() {
  const bool is_beginning = SafepointSynchronize::is_synchronizing();
  OrderAccess::loadload();
  const bool is_pending = is_beginning || SafepointSynchronize::is_at_safepoint();
  OrderAccess::acquire();
  return is_pending;
}

bool StackAccess::try_to_enter() {
  // Native code may have switched to a stack of its own, or have used up this one.
  const size_t room_for_walk = 32 * K;
  const address top = os::current_stack_pointer();
  if (!_thread->is_in_full_stack(top) || top < _thread->stack_overflow_state()->stack_reserved_zone_base() + room_for_walk) {
    return false;
  }
  // As in any transition from native: after the fence, either this thread sees what is pending, or its sender sees this state.
  _thread->set_thread_state_fence(_thread_in_vm);
  _has_entered = true;
  // A poll stays armed until its thread has returned once, however long ago the cause has passed. So look at the causes.
  const bool is_pending = SafepointMechanism::local_poll_armed(_thread) &&
                          (is_safepoint_pending() || _thread->handshake_state()->has_operation() || !StackWatermarkSet::processing_started(_thread));
  if (is_pending || _thread->has_special_runtime_exit_condition()) {
    leave();
  }
  return _has_entered;
}

void StackAccess::leave() {
  if (_has_entered) {
    _has_entered = false;
    // The walk's reads must be done before a safepoint may change the stack.
    OrderAccess::release();
    _thread->set_thread_state(_thread_in_native);
  }
}

} // namespace heapsampler
