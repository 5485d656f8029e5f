// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef BENCH_AGENT_H
#define BENCH_AGENT_H

#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>

// A figure measured after a failed call would be wrong, so a failure ends the JVM.
#define CHECK(call) check_result((call), #call)

static inline void check_result(int error, const char* call) {
  if (error != 0) {
    fprintf(stderr, "%s failed with error %d\n", call, error);
    _Exit(1);
  }
}

static jvmtiEnv* jvmti;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  CHECK((*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION_21));
  return JNI_VERSION_21;
}

#endif  // BENCH_AGENT_H
