// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "heapsampler/heap/heapSamplerThreadFilter.hpp"
#include "heapsampler/stack/heapSamplerWalker.hpp"
#include "runtime/javaThread.inline.hpp"

namespace heapsampler {

bool ThreadFilter::passes(JavaThread* thread) const {
  return !is_set() || Walker::java_thread_id(thread) == _id;
}

bool ThreadFilter::sees(JavaThread* thread) {
  // The owner id is Thread.currentThread().threadId(), but is provisional while a thread attaches.
  if (!is_set() || thread->is_attaching_via_jni() || thread->monitor_owner_id() != _id) {
    return false;
  }
  if (!Atomic::load(&_was_seen)) {
    Atomic::store(&_was_seen, true);
  }
  return true;
}

bool ThreadFilter::must_watch(JavaThread* thread) {
  assert(thread == JavaThread::current(), "reads the thread's object");
  if (sees(thread) || thread->is_attaching_via_jni()) {
    return true;
  }
  const oop object = thread->threadObj();
  if (object == nullptr || java_lang_Thread::thread_id(object) == _id) {
    return true; // it has no id yet, or is the chosen thread and carries a virtual one for the moment
  }
  return !Atomic::load(&_was_seen) &&
         (thread->last_continuation() != nullptr || object->klass()->name()->equals("jdk/internal/misc/CarrierThread"));
}

} // namespace heapsampler
