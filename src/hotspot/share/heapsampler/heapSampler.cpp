// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "code/codeBlob.hpp"
#include "heapsampler/heapSampler.hpp"
#include "heapsampler/interfaces/heapSamplerJvmti.hpp"
#include "heapsampler/profile/heapSamplerDump.hpp"
#include "heapsampler/recording/heapSamplerCollectingThread.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/sampling/heapSamplerSchedule.hpp"
#include "heapsampler/sampling/heapSamplerWalker.hpp"
#include "runtime/java.hpp"
#include "runtime/javaThread.hpp"
#include "utilities/growableArray.hpp"

static GrowableArrayCHeap<const char*, mtArguments>* start_flags = nullptr;

void HeapSampler::add_start_flag(const char* options) {
  if (start_flags == nullptr) {
    start_flags = new GrowableArrayCHeap<const char*, mtArguments>();
  }
  start_flags->append(os::strdup_check_oom(options, mtArguments));
}

// Of the flags that name the same recording the last one wins, as with other flags.
static void start_from_flags(HeapSampler::Error& error) {
  HeapSampler::Options* const parsed = NEW_C_HEAP_ARRAY(HeapSampler::Options, start_flags->length(), mtArguments);
  for (int i = 0; i < start_flags->length() && !error.is_set(); i++) {
    ::new (&parsed[i]) HeapSampler::Options();
    parsed[i].parse(HeapSampler::Options::flag, start_flags->at(i), error);
  }
  for (int i = 0; i < start_flags->length() && !error.is_set(); i++) {
    bool overridden = false;
    for (int later = i + 1; later < start_flags->length(); later++) {
      overridden |= strcmp(parsed[i].name, parsed[later].name) == 0;
    }
    if (!overridden) {
      HeapSampler::Control::start(parsed[i], error);
    }
  }
  FREE_C_HEAP_ARRAY(HeapSampler::Options, parsed);
}

void HeapSampler::initialize() {
  Registry::initialize();
  JVMTI_ONLY(Jvmti::start_early_recordings();)
  // Unlike a flag in JAVA_TOOL_OPTIONS, this passes silently through a JVM that has no sampler.
  const char* const from_environment = os::have_special_privileges() ? nullptr : ::getenv("HEAPSAMPLER_START");
  if (from_environment != nullptr && *from_environment != '\0') {
    add_start_flag(from_environment);
  }
  if (start_flags != nullptr) {
    Error error;
    start_from_flags(error);
    if (error.is_set()) {
      vm_exit_during_initialization("-XX:StartHeapSampling", error.message());
    }
  }
}

void HeapSampler::vm_started() {
  CollectingThread::start_or_wake();
}

void HeapSampler::before_exit() {
  Dump::at_exit();
}

void HeapSampler::allocation_failed(JavaThread* thread, Klass* klass, size_t words) {
  if (may_lower_tlab_end()) {
    // The slow path gave the TLAB its real end back, and allocated() will not lower it.
    Schedule::interrupt(thread);
  }
  if (!Registry::is_empty() && !thread->is_in_internal_oome_mark()) {
    Dump::on_out_of_memory(thread, klass, words);
  }
}

void HeapSampler::code_freed(const CodeBlob* code) {
  // Code without a frame is in no walker's cache. The compilers free such buffers all the time.
  if (code->frame_size() > 0) {
    Walker::invalidate_all();
  }
}

void HeapSampler::method_freed(Method* method) {
  Registry::for_each([&](Recording& recording) {
    if (recording.names().forget(method)) {
      Walker::invalidate_all();
    }
  });
}

void HeapSampler::classes_unloaded() {
  Registry::for_each([](Recording& recording) {
    if (recording.names().forget_unloaded()) {
      Walker::invalidate_all();
    }
  });
}
