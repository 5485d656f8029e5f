// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "cds/cdsConfig.hpp"
#include "classfile/javaClasses.hpp"
#include "heapsampler/heapSampler.hpp"
#include "memory/universe.hpp"
#include "oops/oopHandle.inline.hpp"
#include "runtime/arguments.hpp"
#include "runtime/globals.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/javaThread.hpp"

// The hooks that let jcmd reach a JVM whose heap is full, which is when a census is wanted most.

// Set before the signal dispatcher exists. After that, only one thread at a time starts a listener.
static OopHandle reserved_object;

void HeapSampler::reserve_attach_listener() {
  // With one of these the listener calls Java as it starts, and does not expect that to fail.
  const bool needs_heap = Arguments::get_property("jdk.attach.vm.streaming") != nullptr || Arguments::get_property("jdk.attach.compat") != nullptr;
  if (needs_heap || DisableAttachMechanism || CDSConfig::is_dumping_static_archive()) {
    return;
  }
  JavaThread* const THREAD = JavaThread::current();
  HandleMark hm(THREAD);
  const Handle object = JavaThread::create_system_thread_object("Attach Listener", THREAD);
  if (HAS_PENDING_EXCEPTION) {
    CLEAR_PENDING_EXCEPTION;
    return;
  }
  // It would inherit this from the signal dispatcher.
  java_lang_Thread::set_priority(object(), NearMaxPriority);
  reserved_object = OopHandle(Universe::vm_global(), object());
}

// A listener that is started again, after its socket file was deleted, needs a new object.
Handle HeapSampler::attach_listener_object(const char* name, JavaThread* current) {
  if (reserved_object.is_empty()) {
    return JavaThread::create_system_thread_object(name, current);
  }
  const Handle object(current, reserved_object.resolve());
  reserved_object.release(Universe::vm_global());
  reserved_object = OopHandle();
  return object;
}
