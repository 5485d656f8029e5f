// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// The sampler's JVMTI functions, for Environment.java and Result.java.

#include <cstddef>
#include <thread>

#include "heapSamplerAgents.hpp"

// Agents that are already compiled rely on these. Slots count from 1.
#define ASSERT_SLOT(slot, function) \
  static_assert(offsetof(jvmtiInterface_1, function) == ((slot) - 1) * sizeof(void*), #function)
ASSERT_SLOT(157, StartHeapSampling);
ASSERT_SLOT(158, StopHeapSampling);
ASSERT_SLOT(159, GetLiveTraces);
ASSERT_SLOT(160, GetGarbageTraces);
ASSERT_SLOT(161, GetFrequentGarbageTraces);
ASSERT_SLOT(162, ReleaseTraces);
ASSERT_SLOT(163, GetHeapSamplingStats);
static_assert(sizeof(jvmtiCapabilities) == 16, "the capability takes a spare bit");

static jvmtiEnv* env(jlong address) { return from_java<jvmtiEnv>(address); }

static jvmtiStackTraces* result(jlong address) { return from_java<jvmtiStackTraces>(address); }

NATIVE(jlong, Environment, create)(JNIEnv* jni, jclass) {
  jvmtiEnv* jvmti = new_environment(vm_of(jni));
  check(jni, jvmti == nullptr ? JVMTI_ERROR_WRONG_PHASE : JVMTI_ERROR_NONE);
  return to_java(jvmti);
}

NATIVE(void, Environment, dispose)(JNIEnv* jni, jclass, jlong jvmti) {
  check(jni, env(jvmti)->DisposeEnvironment());
}

NATIVE(void, Environment, addCapability)(JNIEnv* jni, jclass, jlong jvmti) {
  jvmtiCapabilities capabilities = sampling_capability();
  check(jni, env(jvmti)->AddCapabilities(&capabilities));
}

NATIVE(void, Environment, relinquish)(JNIEnv* jni, jclass, jlong jvmti, jboolean sampling) {
  jvmtiCapabilities capabilities = {};
  capabilities.can_sample_heap = sampling ? 1 : 0;
  capabilities.can_tag_objects = 1;
  check(jni, env(jvmti)->RelinquishCapabilities(&capabilities));
}

NATIVE(jboolean, Environment, hasCapability)(JNIEnv* jni, jclass, jlong jvmti, jboolean potential) {
  jvmtiCapabilities capabilities = {};
  check(jni, potential ? env(jvmti)->GetPotentialCapabilities(&capabilities)
                       : env(jvmti)->GetCapabilities(&capabilities));
  return capabilities.can_sample_heap;
}

NATIVE(void, Environment, start)(JNIEnv* jni, jclass, jlong jvmti, jint rate, jint max_storage) {
  check(jni, env(jvmti)->StartHeapSampling(rate, max_storage));
}

NATIVE(void, Environment, stop)(JNIEnv* jni, jclass, jlong jvmti) {
  check(jni, env(jvmti)->StopHeapSampling());
}

NATIVE(void, Environment, getLive)(JNIEnv* jni, jclass, jlong jvmti, jlong traces) {
  check(jni, env(jvmti)->GetLiveTraces(result(traces)));
}

NATIVE(void, Environment, getGarbage)(JNIEnv* jni, jclass, jlong jvmti, jlong traces) {
  check(jni, env(jvmti)->GetGarbageTraces(result(traces)));
}

NATIVE(void, Environment, getFrequentGarbage)(JNIEnv* jni, jclass, jlong jvmti, jlong traces) {
  check(jni, env(jvmti)->GetFrequentGarbageTraces(result(traces)));
}

NATIVE(void, Environment, release)(JNIEnv* jni, jclass, jlong jvmti, jlong traces) {
  check(jni, env(jvmti)->ReleaseTraces(result(traces)));
}

// Allocates nothing on the Java heap. A null array passes a null pointer.
NATIVE(void, Environment, getStats)(JNIEnv* jni, jclass, jlong jvmti, jlongArray out) {
  jvmtiHeapSamplingStats stats = {-1, -1, -1, -1, -1};
  if (check(jni, env(jvmti)->GetHeapSamplingStats(out == nullptr ? nullptr : &stats))) {
    const jlong fields[] = {stats.sample_count, stats.garbage_collected_samples,
                            stats.sample_rate_accumulation, stats.sample_rate_count,
                            stats.stack_depth_accumulation};
    jni->SetLongArrayRegion(out, 0, 5, fields);
  }
}

NATIVE(jbyteArray, Environment, getProfile)
(JNIEnv* jni, jclass, jlong jvmti, jboolean pass_size, jboolean pass_bytes) {
  jvmtiExtensionFunction get_heap_profile = find_get_heap_profile(env(jvmti));
  jint size = 0;
  unsigned char* bytes = nullptr;
  if (!check(jni, get_heap_profile == nullptr
                      ? JVMTI_ERROR_NOT_FOUND
                      : get_heap_profile(env(jvmti), pass_size ? &size : nullptr,
                                         pass_bytes ? &bytes : nullptr))) {
    return nullptr;
  }
  jbyteArray array = jni->NewByteArray(size);
  if (array != nullptr) {
    jni->SetByteArrayRegion(array, 0, size, reinterpret_cast<jbyte*>(bytes));
  }
  deallocate(env(jvmti), bytes);
  return array;
}

// Returns the error of each function, called by a thread that the JVM does not know.
NATIVE(jintArray, Environment, callUnattached)(JNIEnv* jni, jclass, jlong address) {
  jvmtiEnv* jvmti = env(address);
  jvmtiExtensionFunction get_heap_profile = find_get_heap_profile(jvmti);
  constexpr jint function_count = 8;
  jint errors[function_count] = {};
  std::thread([&] {
    jvmtiStackTraces traces = {};
    jvmtiHeapSamplingStats stats = {};
    jint size = 0;
    unsigned char* bytes = nullptr;
    errors[0] = jvmti->StartHeapSampling(0, 0);
    errors[1] = jvmti->StopHeapSampling();
    errors[2] = jvmti->GetLiveTraces(&traces);
    errors[3] = jvmti->GetGarbageTraces(&traces);
    errors[4] = jvmti->GetFrequentGarbageTraces(&traces);
    errors[5] = jvmti->ReleaseTraces(&traces);
    errors[6] = jvmti->GetHeapSamplingStats(&stats);
    errors[7] = get_heap_profile(jvmti, &size, &bytes);
  }).join();
  jintArray array = jni->NewIntArray(function_count);
  jni->SetIntArrayRegion(array, 0, function_count, errors);
  return array;
}

NATIVE(jlong, Result, allocate)(JNIEnv*, jclass) { return to_java(new jvmtiStackTraces()); }

NATIVE(void, Result, free)(JNIEnv*, jclass, jlong traces) { delete result(traces); }

NATIVE(jint, Result, count)(JNIEnv*, jclass, jlong traces) { return result(traces)->trace_count; }

NATIVE(jlong, Result, tracesAddress)(JNIEnv*, jclass, jlong traces) {
  return to_java(result(traces)->stack_traces);
}

NATIVE(jlong, Result, framesAddress)(JNIEnv*, jclass, jlong traces, jint index) {
  return to_java(result(traces)->stack_traces[index].frames);
}

NATIVE(jint, Result, frameCount)(JNIEnv*, jclass, jlong traces, jint index) {
  return result(traces)->stack_traces[index].frame_count;
}

NATIVE(jobject, Result, frame)(JNIEnv* jni, jclass, jlong frames, jint index) {
  return to_call_frame(jni, from_java<jvmtiCallFrame>(frames)[index]);
}

NATIVE(jobject, Result, trace)(JNIEnv* jni, jclass, jlong traces, jint index, jobject frames) {
  const jvmtiStackTrace& trace = result(traces)->stack_traces[index];
  return construct(jni, "heapsampler/jvmti/Trace", "(JJLjava/util/List;JJLjava/lang/String;DIJJ)V",
                   to_java(trace.env_id), to_java(trace.frames), frames, trace.size,
                   trace.thread_id, to_string(jni, trace.class_signature), trace.weight,
                   trace.gc_age, trace.sample_id, trace.allocation_time);
}
