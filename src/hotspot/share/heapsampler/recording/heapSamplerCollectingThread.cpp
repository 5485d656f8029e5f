// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.hpp"
#include "classfile/symbolTable.hpp"
#include "classfile/vmClasses.hpp"
#include "gc/shared/memAllocator.hpp"
#include "heapsampler/recording/heapSamplerCollectingThread.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"
#include "memory/resourceArea.hpp"
#include "memory/universe.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/interfaceSupport.inline.hpp"
#include "runtime/javaCalls.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/mutexLocker.hpp"

using Recording = HeapSampler::Recording;

static bool has_auto_gc(const Recording& recording) {
  return recording.options().auto_gc && HeapSampler::Collector::collects_concurrently();
}

static bool needs_thread(const Recording& recording) {
  return recording.is_open() && (recording.options().checkpoints || has_auto_gc(recording));
}

class HeapSamplerCollectingThread : public JavaThread {
  Monitor _monitor;
  bool _woken;

  // Does what is due, and returns when the next thing may be.
  static jlong serve(Recording& recording) {
    if (recording.state() == Recording::State::delayed) {
      return MAX2(recording.created_nanos() + recording.options().delay_nanos, os::javaTimeNanos() + 10 * NANOSECS_PER_MILLISEC);
    }
    const jlong next = recording.options().checkpoints ? recording.checkpoints().serve(recording) : max_jlong;
    return has_auto_gc(recording) ? MIN2(next, recording.auto_gc().serve(recording)) : next;
  }

  void sleep_until(jlong nanos) {
    ThreadBlockInVM blocked(this);
    MonitorLocker ml(&_monitor, Mutex::_no_safepoint_check_flag);
    const jlong now = os::javaTimeNanos();
    if (!_woken && nanos > now) {
      ml.wait(nanos == max_jlong ? 0 : (nanos - now) / NANOSECS_PER_MILLISEC + 1);
    }
    _woken = false;
  }

  static void work(JavaThread* thread, TRAPS) {
    for (;;) {
      ResourceMark rm(thread);
      HandleMark hm(thread);
      jlong next = max_jlong;
      HeapSampler::Registry::for_each([&](Recording& recording) {
        if (needs_thread(recording)) {
          next = MIN2(next, serve(recording));
        }
      });
      static_cast<HeapSamplerCollectingThread*>(thread)->sleep_until(next);
    }
  }

public:
  HeapSamplerCollectingThread() : JavaThread(work), _monitor(Mutex::nosafepoint, "HeapSamplerCollecting_lock"), _woken(false) {}

  bool is_hidden_from_external_view() const override { return true; }

  void wake() {
    MonitorLocker ml(&_monitor, Mutex::_no_safepoint_check_flag);
    _woken = true;
    ml.notify();
  }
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
static HeapSamplerCollectingThread* start_thread(TRAPS) {
  HandleMark hm(THREAD);
  const Handle object = new_thread_object(THREAD);
  if (HAS_PENDING_EXCEPTION) {
    CLEAR_PENDING_EXCEPTION;
    return nullptr;
  }
  HeapSamplerCollectingThread* const thread = new HeapSamplerCollectingThread();
  if (thread->osthread() == nullptr) {
    thread->smr_delete();
    return nullptr;
  }
  JavaThread::start_internal_daemon(THREAD, thread, object, NormPriority);
  return thread;
}

static Semaphore start_semaphore(1);
static HeapSamplerCollectingThread* instance = nullptr; // guarded by that

void HeapSampler::CollectingThread::start_or_wake() {
  bool is_needed = false;
  Registry::for_each([&](Recording& recording) { is_needed |= needs_thread(recording); });
  if (!is_needed) {
    return;
  }
  Blocking::Locker locker(start_semaphore);
  if (instance != nullptr) {
    instance->wake();
  } else if ((instance = start_thread(JavaThread::current())) == nullptr) {
    log_warning(heapsampler)("Cannot create the thread that autogc and checkpoints need, so the recording goes on without them.");
  }
}
