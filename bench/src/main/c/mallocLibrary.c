// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// An ordinary JNI library, which calls malloc and free through its table of imports.

#include <jni.h>
#include <stdint.h>
#include <stdlib.h>

#define NATIVE(name) JNICALL Java_org_heapsampler_bench_workloads_Blocks_00024OfJni_##name

JNIEXPORT jlong NATIVE(callMalloc)(JNIEnv* jni, jclass blocks, jlong bytes) {
  return (jlong)(intptr_t)malloc((size_t)bytes);
}

JNIEXPORT void NATIVE(callFree)(JNIEnv* jni, jclass blocks, jlong address) {
  free((void*)(intptr_t)address);
}
