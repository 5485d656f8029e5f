// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Allocations and calls through JNI, for Jni.java.

#include <thread>

#include "heapSamplerAgents.hpp"

static void run(JNIEnv* jni, jobject task) {
  jni->CallVoidMethod(task, jni->GetMethodID(jni->GetObjectClass(task), "run", "()V"));
}

static JavaVM* loaded_by;

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void*) {
  loaded_by = vm;
  return JNI_VERSION_1_8;
}

// For a downcall, with any arguments. Allocates a short[], and returns the address in the caller's stub.
extern "C" JNIEXPORT void* allocate_in_downcall() {
  JNIEnv* jni = nullptr;
  loaded_by->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_8);
  jni->DeleteLocalRef(jni->NewShortArray(1));
  return __builtin_return_address(0);
}

NATIVE(jlong, Jni, currentEnv)(JNIEnv* jni, jclass) { return to_java(jni); }

NATIVE(jobject, Jni, allocObject)(JNIEnv* jni, jclass, jclass type) {
  return jni->AllocObject(type);
}

NATIVE(jobject, Jni, newArray)(JNIEnv* jni, jclass, jclass element, jint length) {
  return jni->NewObjectArray(length, element, nullptr);
}

NATIVE(jlong, Jni, newGlobalRef)(JNIEnv* jni, jclass, jobject object) {
  return to_java(jni->NewGlobalRef(object));
}

NATIVE(void, Jni, deleteGlobalRef)(JNIEnv* jni, jclass, jlong reference) {
  jni->DeleteGlobalRef(from_java<_jobject>(reference));
}

NATIVE(void, Jni, call)(JNIEnv* jni, jclass, jobject task) { run(jni, task); }

NATIVE(void, Jni, callAttached)(JNIEnv* caller, jclass, jclass element, jobject task) {
  JavaVM* vm = vm_of(caller);
  jobject shared_element = caller->NewGlobalRef(element);
  jobject shared_task = caller->NewGlobalRef(task);
  std::thread([&] {
    JNIEnv* jni = nullptr;
    if (vm->AttachCurrentThread(reinterpret_cast<void**>(&jni), nullptr) == JNI_OK) {
      jni->NewObjectArray(0, static_cast<jclass>(shared_element), nullptr);
      run(jni, shared_task);
      vm->DetachCurrentThread();
    }
  }).join();
  caller->DeleteGlobalRef(shared_element);
  caller->DeleteGlobalRef(shared_task);
}
