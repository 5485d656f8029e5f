// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "classfile/vmClasses.hpp"
#include "classfile/vmSymbols.hpp"
#include "heapsampler/output/heapSamplerDirectMemoryError.hpp"
#include "heapsampler/output/heapSamplerTriggers.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "memory/resourceArea.hpp"
#include "oops/method.hpp"
#include "oops/oop.inline.hpp"
#include "runtime/frame.inline.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/stackValue.hpp"
#include "runtime/stackValueCollection.hpp"
#include "runtime/vframe.hpp"

namespace heapsampler {

// The JDK throws a plain OutOfMemoryError from these two classes. Netty keeps its own limit, and has its own error.
static bool is_for_direct_memory(const Klass* error, const Klass* thrower) {
  return thrower->name()->equals("java/nio/Bits") || thrower->name() == vmSymbols::jdk_internal_misc_Unsafe() ||
         error->name()->ends_with("/OutOfDirectMemoryError");
}

// Throwable(String) stores its argument only after it has the stack trace.
static const char* message_in(javaVFrame* frame) {
  const Method* const method = frame->method();
  if (method->method_holder() != vmClasses::Throwable_klass() || method->signature() != vmSymbols::string_void_signature()) {
    return nullptr;
  }
  const StackValue* const argument = frame->locals()->at(1);
  const bool is_there = argument->type() == T_OBJECT && argument->get_obj().not_null();
  return is_there ? java_lang_String::as_utf8_string(argument->get_obj()()) : nullptr;
}

void DirectMemoryError::check(JavaThread* thread, Handle throwable) {
  assert_java_thread_in_vm();
  if (!throwable->is_a(vmClasses::OutOfMemoryError_klass()) || !thread->has_last_Java_frame()) {
    return;
  }
  ResourceMark rm(thread);
  HandleMark hm(thread);
  RegisterMap map(thread, RegisterMap::UpdateMap::include, RegisterMap::ProcessFrames::include, RegisterMap::WalkContinuation::include);
  FailedAllocation failed = {0, nullptr, "direct memory"};
  javaVFrame* frame = thread->last_java_vframe(&map);
  for (; frame != nullptr && frame->method()->method_holder()->is_subclass_of(vmClasses::Throwable_klass()); frame = frame->java_sender()) {
    failed.message = failed.message != nullptr ? failed.message : message_in(frame);
    failed.error_frames++;
  }
  if (frame != nullptr && failed.message != nullptr && is_for_direct_memory(throwable->klass(), frame->method()->method_holder())) {
    // In each of these messages, the first number is the size.
    failed.bytes = strtoull(failed.message + strcspn(failed.message, "0123456789"), nullptr, 10);
    Triggers::at_out_of_memory(thread, failed);
  }
}

} // namespace heapsampler
