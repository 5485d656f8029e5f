// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Lets LiveTracesSection call the sampler's JVMTI functions.

#include "benchAgent.h"

#define NATIVE(name) JNICALL Java_org_heapsampler_bench_LiveTracesSection_00024Probe_##name

JNIEXPORT void NATIVE(sampleEverything)(JNIEnv* jni, jclass probe) {
  const jvmtiCapabilities capabilities = {.can_sample_heap = 1};
  CHECK((*jvmti)->AddCapabilities(jvmti, &capabilities));
  CHECK((*jvmti)->StartHeapSampling(jvmti, 0, 0));
}

JNIEXPORT void NATIVE(stop)(JNIEnv* jni, jclass probe) {
  CHECK((*jvmti)->StopHeapSampling(jvmti));
}

JNIEXPORT jint NATIVE(getAndReleaseLiveTraces)(JNIEnv* jni, jclass probe) {
  jvmtiStackTraces traces;
  CHECK((*jvmti)->GetLiveTraces(jvmti, &traces));
  jint count = traces.trace_count;
  CHECK((*jvmti)->ReleaseTraces(jvmti, &traces));
  return count;
}
