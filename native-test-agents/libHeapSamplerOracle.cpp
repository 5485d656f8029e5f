// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Counts SampledObjectAlloc events by thread, class, size and GetStackTrace, for Oracle.java.

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "heapSamplerAgents.hpp"

// Thread id, class signature, size, and each frame's method and location.
using Allocation = std::tuple<jlong, std::string, jlong, std::vector<jlong>>;

struct Events {
  std::mutex lock;
  std::map<Allocation, jint> counts;
};

static constexpr jint max_frames = 1024;

static jvmtiEnv* jvmti;
static jfieldID thread_id_field;
// Never destroyed, since daemon threads may allocate while the process exits.
static Events* events;

static void JNICALL on_allocation(jvmtiEnv*, JNIEnv* jni, jthread thread, jobject, jclass type,
                                  jlong size) {
  std::vector<jvmtiFrameInfo> frames(max_frames);
  jint depth = 0;
  char* signature = nullptr;
  if (thread == nullptr ||
      jvmti->GetStackTrace(nullptr, 0, max_frames, frames.data(), &depth) != JVMTI_ERROR_NONE ||
      jvmti->GetClassSignature(type, &signature, nullptr) != JVMTI_ERROR_NONE) {
    return;
  }
  std::vector<jlong> stack;
  for (jint i = 0; i < depth; i++) {
    stack.push_back(to_java(frames[i].method));
    stack.push_back(frames[i].location);
  }
  const Allocation allocation(jni->GetLongField(thread, thread_id_field), signature, size, stack);
  deallocate(jvmti, signature);
  const std::lock_guard<std::mutex> guard(events->lock);
  events->counts[allocation]++;
}

NATIVE(void, Oracle, initialize)(JNIEnv* jni, jclass) {
  jvmti = new_environment(vm_of(jni));
  events = new Events();
  thread_id_field = jni->GetFieldID(jni->FindClass("java/lang/Thread"), "tid", "J");
  jvmtiCapabilities capabilities = {};
  capabilities.can_generate_sampled_object_alloc_events = 1;
  jvmtiEventCallbacks callbacks = {};
  callbacks.SampledObjectAlloc = on_allocation;
  if (check(jni, jvmti->AddCapabilities(&capabilities))) {
    check(jni, jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks)));
  }
}

NATIVE(void, Oracle, setInterval)(JNIEnv* jni, jclass, jint interval) {
  check(jni, jvmti->SetHeapSamplingInterval(interval));
}

NATIVE(void, Oracle, setEnabled)(JNIEnv* jni, jclass, jboolean enabled) {
  check(jni, jvmti->SetEventNotificationMode(enabled ? JVMTI_ENABLE : JVMTI_DISABLE,
                                             JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr));
}

NATIVE(void, Oracle, drain)(JNIEnv* jni, jclass oracle, jobject into) {
  std::map<Allocation, jint> counts;
  {
    const std::lock_guard<std::mutex> guard(events->lock);
    counts.swap(events->counts);
  }
  jmethodID add = jni->GetStaticMethodID(oracle, "add", "(Ljava/util/Map;JLjava/lang/String;J[JI)V");
  for (const auto& entry : counts) {
    const Allocation& allocation = entry.first;
    const std::vector<jlong>& stack = std::get<3>(allocation);
    const jsize length = static_cast<jsize>(stack.size());
    jni->PushLocalFrame(2);
    jlongArray frames = jni->NewLongArray(length);
    jni->SetLongArrayRegion(frames, 0, length, stack.data());
    jni->CallStaticVoidMethod(oracle, add, into, std::get<0>(allocation),
                              to_string(jni, std::get<1>(allocation).c_str()),
                              std::get<2>(allocation), frames, entry.second);
    const bool failed = jni->ExceptionCheck();
    jni->PopLocalFrame(nullptr);
    if (failed) {
      return;
    }
  }
}
