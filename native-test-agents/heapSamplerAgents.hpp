// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// What the test agents share. They only expose native functions: the tests assert in Java.

#ifndef HEAP_SAMPLER_AGENTS_HPP
#define HEAP_SAMPLER_AGENTS_HPP

#include <cstdint>
#include <cstring>

#include "jvmti.h"

// Declares a native method of a class in the package heapsampler.jvmti.
#define NATIVE(type, holder, name) \
  extern "C" JNIEXPORT type JNICALL Java_heapsampler_jvmti_##holder##_##name

// The same for the package heapsampler.offheap.
#define OFF_HEAP(type, holder, name) \
  extern "C" JNIEXPORT type JNICALL Java_heapsampler_offheap_##holder##_##name

template <typename T>
inline T* from_java(jlong address) {
  return reinterpret_cast<T*>(static_cast<intptr_t>(address));
}

inline jlong to_java(const void* pointer) {
  return static_cast<jlong>(reinterpret_cast<intptr_t>(pointer));
}

inline jvmtiEnv* new_environment(JavaVM* vm) {
  jvmtiEnv* jvmti = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION);
  return jvmti;
}

inline JavaVM* vm_of(JNIEnv* jni) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  return vm;
}

inline jvmtiCapabilities sampling_capability() {
  jvmtiCapabilities capabilities = {};
  capabilities.can_sample_heap = 1;
  return capabilities;
}

inline void deallocate(jvmtiEnv* jvmti, void* memory) {
  jvmti->Deallocate(static_cast<unsigned char*>(memory));
}

// Returns null if the JVM has no such extension.
inline jvmtiExtensionFunction find_get_heap_profile(jvmtiEnv* jvmti) {
  jint count = 0;
  jvmtiExtensionFunctionInfo* functions = nullptr;
  jvmtiExtensionFunction found = nullptr;
  jvmti->GetExtensionFunctions(&count, &functions);
  for (jint i = 0; i < count; i++) {
    const jvmtiExtensionFunctionInfo& function = functions[i];
    if (strcmp(function.id, "org.heapsampler.GetHeapProfile") == 0) {
      found = function.func;
    }
    for (jint p = 0; p < function.param_count; p++) {
      deallocate(jvmti, function.params[p].name);
    }
    deallocate(jvmti, function.id);
    deallocate(jvmti, function.short_description);
    deallocate(jvmti, function.params);
    deallocate(jvmti, function.errors);
  }
  deallocate(jvmti, functions);
  return found;
}

template <typename... Arguments>
inline jobject construct(JNIEnv* jni, const char* name, const char* descriptor,
                         Arguments... arguments) {
  jclass type = jni->FindClass(name);
  if (type == nullptr) {
    return nullptr;
  }
  return jni->NewObject(type, jni->GetMethodID(type, "<init>", descriptor), arguments...);
}

// Returns whether the call succeeded, and throws JvmtiException if not.
inline bool check(JNIEnv* jni, jvmtiError error) {
  if (error != JVMTI_ERROR_NONE) {
    jobject exception = construct(jni, "heapsampler/jvmti/JvmtiException", "(I)V", error);
    if (exception != nullptr) {
      jni->Throw(static_cast<jthrowable>(exception));
    }
  }
  return error == JVMTI_ERROR_NONE;
}

inline jstring to_string(JNIEnv* jni, const char* text) {
  return text == nullptr ? nullptr : jni->NewStringUTF(text);
}

inline jobject to_call_frame(JNIEnv* jni, const jvmtiCallFrame& frame) {
  return construct(jni, "heapsampler/jvmti/CallFrame",
                   "(IJLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V",
                   frame.bci, to_java(frame.method_id), to_string(jni, frame.class_signature),
                   to_string(jni, frame.method_name), to_string(jni, frame.method_signature),
                   to_string(jni, frame.source_file), frame.line_number);
}

#endif  // HEAP_SAMPLER_AGENTS_HPP
