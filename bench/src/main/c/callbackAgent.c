// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// A lower bound on any heap profiler built on the stock JVMTI event. For each sample it takes the
// stack and a weak reference. It takes no lock, and does not even keep the stack.

#include <stdatomic.h>

#include "benchAgent.h"

#define NATIVE(name) JNICALL Java_org_heapsampler_bench_profilers_CallbackAgentSession_##name

enum { MAX_FRAMES = 1024, MAX_SAMPLES = 1 << 22 };

static struct {
  jweak object;
  jlong size;
} samples[MAX_SAMPLES];
static atomic_long sample_count;

// Only one environment can have the first of these, and async-profiler needs it in its turn.
static const jvmtiCapabilities capabilities = {.can_generate_sampled_object_alloc_events = 1};

static void JNICALL on_sample(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object,
                              jclass object_class, jlong size) {
  jvmtiFrameInfo frames[MAX_FRAMES];
  jint depth;
  CHECK((*env)->GetStackTrace(env, NULL, 0, MAX_FRAMES, frames, &depth));
  long index = atomic_fetch_add_explicit(&sample_count, 1, memory_order_relaxed);
  CHECK(index >= MAX_SAMPLES);
  samples[index].object = (*jni)->NewWeakGlobalRef(jni, object);
  samples[index].size = size;
}

static void set_event(jvmtiEventMode mode) {
  CHECK((*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL));
}

JNIEXPORT void NATIVE(start)(JNIEnv* jni, jclass session, jint rate) {
  const jvmtiEventCallbacks callbacks = {.SampledObjectAlloc = on_sample};
  CHECK((*jvmti)->AddCapabilities(jvmti, &capabilities));
  CHECK((*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks));
  CHECK((*jvmti)->SetHeapSamplingInterval(jvmti, rate));
  set_event(JVMTI_ENABLE);
}

JNIEXPORT void NATIVE(stop)(JNIEnv* jni, jobject session) {
  set_event(JVMTI_DISABLE);
  CHECK((*jvmti)->RelinquishCapabilities(jvmti, &capabilities));
}

JNIEXPORT jlong NATIVE(samples)(JNIEnv* jni, jobject session) {
  return sample_count;
}

JNIEXPORT jlong NATIVE(count)(JNIEnv* jni, jclass session, jlong size, jboolean live_only) {
  jlong count = 0;
  for (long i = 0; i < sample_count; i++) {
    count += samples[i].size == size &&
             !(live_only && (*jni)->IsSameObject(jni, samples[i].object, NULL));
  }
  return count;
}

JNIEXPORT void NATIVE(close)(JNIEnv* jni, jobject session) {
  for (long i = atomic_exchange(&sample_count, 0) - 1; i >= 0; i--) {
    (*jni)->DeleteWeakGlobalRef(jni, samples[i].object);
    samples[i].object = NULL;
  }
}
