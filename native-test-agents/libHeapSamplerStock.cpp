// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// JVMTI functions that every JVM has, for Stock.java.

#include <vector>

#include "heapSamplerAgents.hpp"

static jvmtiEnv* jvmti;

// What the retransformation under way on this thread installs.
static thread_local const std::vector<jbyte>* replacement;

static std::vector<jbyte> to_bytes(JNIEnv* jni, jbyteArray array) {
  const jsize length = jni->GetArrayLength(array);
  std::vector<jbyte> bytes(length);
  jni->GetByteArrayRegion(array, 0, length, bytes.data());
  return bytes;
}

static void JNICALL on_class_file(jvmtiEnv*, JNIEnv*, jclass redefined, jobject, const char*,
                                  jobject, jint, const unsigned char*, jint* size,
                                  unsigned char** bytes) {
  if (redefined != nullptr && replacement != nullptr) {
    *size = static_cast<jint>(replacement->size());
    jvmti->Allocate(*size, bytes);
    memcpy(*bytes, replacement->data(), replacement->size());
  }
}

static jint line_at(jmethodID method, jint bci) {
  jint count = 0;
  jvmtiLineNumberEntry* table = nullptr;
  jvmti->GetLineNumberTable(method, &count, &table);
  jvmtiLineNumberEntry nearest = {-1, -1};
  for (jint i = 0; i < count; i++) {
    if (table[i].start_location <= bci && table[i].start_location > nearest.start_location) {
      nearest = table[i];
    }
  }
  deallocate(jvmti, table);
  return nearest.line_number;
}

static jint JNICALL count_object(jlong, jlong, jlong*, jint, void* count) {
  ++*static_cast<jint*>(count);
  return JVMTI_VISIT_OBJECTS;
}

static jint JNICALL count_reference(jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo*, jlong,
                                    jlong, jlong, jlong*, jlong*, jint, void* count) {
  ++*static_cast<jint*>(count);
  return JVMTI_VISIT_OBJECTS;
}

NATIVE(void, Stock, initialize)(JNIEnv* jni, jclass) {
  jvmti = new_environment(vm_of(jni));
  jvmtiCapabilities capabilities = {};
  capabilities.can_get_line_numbers = 1;
  capabilities.can_get_source_file_name = 1;
  capabilities.can_tag_objects = 1;
  check(jni, jvmti->AddCapabilities(&capabilities));
}

// Apart from the rest, because these capabilities change how code is compiled.
NATIVE(void, Stock, allowRedefinition)(JNIEnv* jni, jclass) {
  jvmtiCapabilities capabilities = {};
  capabilities.can_redefine_classes = 1;
  capabilities.can_retransform_classes = 1;
  jvmtiEventCallbacks callbacks = {};
  callbacks.ClassFileLoadHook = on_class_file;
  if (check(jni, jvmti->AddCapabilities(&capabilities)) &&
      check(jni, jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks)))) {
    check(jni,
          jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr));
  }
}

NATIVE(void, Stock, redefine)(JNIEnv* jni, jclass, jclass type, jbyteArray class_file) {
  const std::vector<jbyte> bytes = to_bytes(jni, class_file);
  const jvmtiClassDefinition definition = {type, static_cast<jint>(bytes.size()),
                                           reinterpret_cast<const unsigned char*>(bytes.data())};
  check(jni, jvmti->RedefineClasses(1, &definition));
}

NATIVE(void, Stock, retransform)(JNIEnv* jni, jclass, jclass type, jbyteArray class_file) {
  const std::vector<jbyte> bytes = to_bytes(jni, class_file);
  replacement = &bytes;
  const jvmtiError error = jvmti->RetransformClasses(1, &type);
  replacement = nullptr;
  check(jni, error);
}

NATIVE(jlong, Stock, time)(JNIEnv* jni, jclass) {
  jlong nanos = 0;
  check(jni, jvmti->GetTime(&nanos));
  return nanos;
}

NATIVE(jlong, Stock, sizeOf)(JNIEnv* jni, jclass, jobject object) {
  jlong size = 0;
  check(jni, jvmti->GetObjectSize(object, &size));
  return size;
}

NATIVE(void, Stock, forceGarbageCollection)(JNIEnv* jni, jclass) {
  check(jni, jvmti->ForceGarbageCollection());
}

NATIVE(jint, Stock, countInHeap)(JNIEnv* jni, jclass, jclass type) {
  jvmtiHeapCallbacks callbacks = {};
  callbacks.heap_iteration_callback = count_object;
  jint count = 0;
  check(jni, jvmti->IterateThroughHeap(0, type, &callbacks, &count));
  return count;
}

NATIVE(jint, Stock, countReferencesTo)(JNIEnv* jni, jclass, jclass type) {
  jvmtiHeapCallbacks callbacks = {};
  callbacks.heap_reference_callback = count_reference;
  jint count = 0;
  check(jni, jvmti->FollowReferences(0, type, nullptr, &callbacks, &count));
  return count;
}

NATIVE(jobject, Stock, describe)(JNIEnv* jni, jclass, jlong method_id, jint bci) {
  jvmtiCallFrame frame = {};
  frame.bci = bci;
  frame.method_id = from_java<_jmethodID>(method_id);
  jclass holder = nullptr;
  if (!check(jni, jvmti->GetMethodDeclaringClass(frame.method_id, &holder))) {
    return nullptr;
  }
  jvmti->GetClassSignature(holder, &frame.class_signature, nullptr);
  jvmti->GetMethodName(frame.method_id, &frame.method_name, &frame.method_signature, nullptr);
  jvmti->GetSourceFileName(holder, &frame.source_file);
  frame.line_number = line_at(frame.method_id, bci);
  jobject described = to_call_frame(jni, frame);
  deallocate(jvmti, frame.class_signature);
  deallocate(jvmti, frame.method_name);
  deallocate(jvmti, frame.method_signature);
  deallocate(jvmti, frame.source_file);
  return described;
}
