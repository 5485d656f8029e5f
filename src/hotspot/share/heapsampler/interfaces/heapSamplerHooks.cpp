// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "code/codeBlob.hpp"
#include "heapsampler/heap/heapSamplerSchedule.hpp"
#include "heapsampler/heapSampler.hpp"
#include "heapsampler/interfaces/heapSamplerJvmti.hpp"
#include "heapsampler/interfaces/heapSamplerStartFlags.hpp"
#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapsampler/output/heapSamplerCollectingThread.hpp"
#include "heapsampler/output/heapSamplerDirectMemoryError.hpp"
#include "heapsampler/output/heapSamplerTimer.hpp"
#include "heapsampler/output/heapSamplerTriggers.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "runtime/init.hpp"
#include "runtime/javaThread.hpp"

// The hooks for the VM's life cycle and for unloading, which concern every kind of recording.

using namespace heapsampler;

void HeapSampler::add_start_flag(const char* settings) {
  StartFlags::add(settings);
}

void HeapSampler::initialize() {
  Control::initialize();
  Registry::initialize();
  JVMTI_ONLY(Jvmti::start_early_recordings();)
  StartFlags::start_recordings();
}

void HeapSampler::vm_started() {
  CollectingThread::start_or_wake();
}

void HeapSampler::before_exit() {
  Triggers::prepare_for_exit();
  Timer::stop();
  Triggers::at_exit();
}

void HeapSampler::allocation_failed(JavaThread* thread, Klass* klass, size_t words) {
  if (may_lower_tlab_end()) {
    // The slow path gave the TLAB its real end back, and allocated() will not lower it.
    Schedule::interrupt(thread);
  }
  if (!Registry::is_empty() && !thread->is_in_internal_oome_mark()) {
    Triggers::at_out_of_memory(thread, {(uint64_t)words * HeapWordSize, klass});
  }
}

void HeapSampler::metaspace_exhausted(JavaThread* thread, size_t words) {
  if (!Registry::is_empty() && is_init_completed()) {
    Triggers::at_out_of_memory(thread, {(uint64_t)words * BytesPerWord, nullptr, "metaspace"});
  }
}

void HeapSampler::throwable_constructed(JavaThread* thread, const Handle& throwable) {
  if (!Registry::is_empty()) {
    DirectMemoryError::check(thread, throwable);
  }
}

void HeapSampler::code_freed(const CodeBlob* code) {
  // Code without a frame is in no cache. The compilers free such buffers all the time.
  if (code->frame_size() > 0) {
    Registry::for_each([&](Recording& recording) { recording.stack_engine().code_freed(code); });
  }
}

void HeapSampler::method_freed(Method* method) {
  Registry::for_each([&](Recording& recording) { recording.stack_engine().method_freed(method); });
}

void HeapSampler::classes_unloaded() {
  Registry::for_each([](Recording& recording) { recording.stack_engine().classes_unloaded(); });
  AddressTable::remove_unloaded_metadata();
}
