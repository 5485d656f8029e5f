// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.hpp"
#include "classfile/symbolTable.hpp"
#include "classfile/vmClasses.hpp"
#include "gc/shared/memAllocator.hpp"
#include "heapsampler/heap/heapSamplerForcedCollection.hpp"
#include "heapsampler/heap/heapSamplerHeapRecording.hpp"
#include "heapsampler/output/heapSamplerCollectingThread.hpp"
#include "heapsampler/output/heapSamplerOutputs.hpp"
#include "heapsampler/utilities/heapSamplerAlarm.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"
#include "memory/resourceArea.hpp"
#include "memory/universe.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/interfaceSupport.inline.hpp"
#include "runtime/javaCalls.hpp"
#include "runtime/javaThread.hpp"

namespace heapsampler {

static bool has_auto_gc(const Recording& recording) {
  return recording.settings().auto_gc && ForcedCollection::is_concurrent();
}

static bool needs_thread(const Recording& recording) {
  return recording.is_open() && (recording.settings().checkpoints || has_auto_gc(recording));
}

class CollectingJavaThread : public JavaThread {
  Alarm _alarm;

  // Does what is due, and returns when the next thing may be.
  static jlong serve(HeapRecording& recording) {
    if (recording.state() == Recording::State::delayed) {
      return MAX2(recording.created_nanos() + recording.settings().delay_nanos, os::javaTimeNanos() + 10 * NANOSECS_PER_MILLISEC);
    }
    Outputs& outputs = Outputs::of(recording);
    const jlong next = recording.settings().checkpoints ? outputs.checkpoints.serve(recording) : Alarm::never;
    return has_auto_gc(recording) ? MIN2(next, outputs.auto_gc.serve(recording)) : next;
  }

  static void work(JavaThread* thread, TRAPS) {
    for (;;) {
      ResourceMark rm(thread);
      HandleMark hm(thread);
      jlong next = Alarm::never;
      HeapRecording::for_each([&](HeapRecording& recording) {
        if (needs_thread(recording)) {
          next = MIN2(next, serve(recording));
        }
      });
      static_cast<CollectingJavaThread*>(thread)->_alarm.sleep_until(next);
    }
  }

public:
  CollectingJavaThread() : JavaThread(work), _alarm("HeapSamplerCollectingAlarm_lock") {}

  bool is_hidden_from_external_view() const override { return true; }

  void wake() { _alarm.wake(); }
};

// The usual constructor would keep the caller's context class loader and inheritable thread-locals alive for good.
static Handle new_thread_object(TRAPS) {
  // A full heap must not set off the program's own answers to that, such as -XX:+ExitOnOutOfMemoryError.
  InternalOOMEMark is_not_the_programs(THREAD);
  const Handle name = java_lang_String::create_from_str("Heap Sampler Collections", CHECK_NH);
  const TempNewSymbol signature = SymbolTable::new_symbol("(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;JZ)V");
  JavaCallArguments arguments;
  arguments.push_oop(Handle(THREAD, Universe::system_thread_group()));
  arguments.push_oop(Handle()); // no task
  arguments.push_oop(name);
  arguments.push_long(0);       // the default stack size
  arguments.push_int(false);    // inherits nothing
  return JavaCalls::construct_new_instance(vmClasses::Thread_klass(), signature, &arguments, THREAD);
}

// Null if the heap is full or the system has no more threads.
static CollectingJavaThread* start_thread(TRAPS) {
  HandleMark hm(THREAD);
  const Handle object = new_thread_object(THREAD);
  if (HAS_PENDING_EXCEPTION) {
    CLEAR_PENDING_EXCEPTION;
    return nullptr;
  }
  CollectingJavaThread* const thread = new CollectingJavaThread();
  if (thread->osthread() == nullptr) {
    thread->smr_delete();
    return nullptr;
  }
  JavaThread::start_internal_daemon(THREAD, thread, object, NormPriority);
  return thread;
}

static Blocking::Lock start_lock;
static CollectingJavaThread* instance = nullptr; // guarded by that

void CollectingThread::start_or_wake() {
  assert_java_thread_in_vm();
  assert(!Thread::current()->owns_locks(), "runs Java code");
  bool is_needed = false;
  HeapRecording::for_each([&](HeapRecording& recording) { is_needed |= needs_thread(recording); });
  if (!is_needed) {
    return;
  }
  Blocking::Locker locker(start_lock);
  if (instance != nullptr) {
    instance->wake();
  } else if ((instance = start_thread(JavaThread::current())) == nullptr) {
    log_warning(heapsampler)("Cannot create the thread that autogc and checkpoints need, so the recording goes on without them.");
  }
}

} // namespace heapsampler
