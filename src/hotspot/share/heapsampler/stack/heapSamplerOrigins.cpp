// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "classfile/symbolTable.hpp"
#include "classfile/systemDictionary.hpp"
#include "heapsampler/stack/heapSamplerOrigins.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "memory/resourceArea.hpp"
#include "oops/fieldStreams.inline.hpp"
#include "oops/instanceKlass.inline.hpp"
#include "oops/oop.inline.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/signature.hpp"

namespace heapsampler {

const char* volatile Origins::_main_class = nullptr;

// Null also if the class has no such field. For a static field, `object` is the class's mirror.
static oop read_field(oop object, const InstanceKlass* declarer, const char* name) {
  if (object == nullptr) {
    return nullptr;
  }
  for (JavaFieldStream field(declarer); !field.done(); field.next()) {
    if (field.name()->equals(name) && is_reference_type(Signature::basic_type(field.signature()))) {
      return object->obj_field(field.offset());
    }
  }
  return nullptr;
}

bool Origins::is_from_folder(const InstanceKlass* klass) {
  assert_java_thread_in_vm();
  const oop source = read_field(klass->protection_domain(), vmClasses::ProtectionDomain_klass(), "codesource");
  const oop location = read_field(source, vmClasses::CodeSource_klass(), "locationNoFragString");
  if (location == nullptr) {
    return false;
  }
  ResourceMark rm;
  const char* const url = java_lang_String::as_utf8_string(location);
  size_t length = strlen(url);
  auto ends_with = [&](const char* end) { return length >= strlen(end) && strncmp(url + length - strlen(end), end, strlen(end)) == 0; };
  // A place inside a jar ends with "!/", as in "app.jar!/BOOT-INF/classes!/" and "app.jar!/BOOT-INF/lib/a.jar!/".
  if (ends_with("!/")) {
    length -= 2;
    return ends_with("/classes") || ends_with("/classes/");
  }
  return ends_with("/") || ends_with(".java");
}

void Origins::look_for_main_class() {
  assert_java_thread_in_vm();
  if (main_class() != nullptr) {
    return;
  }
  const char* const launcher_name = "sun/launcher/LauncherHelper";
  const TempNewSymbol name = SymbolTable::probe(launcher_name, (int)strlen(launcher_name));
  const InstanceKlass* const launcher = name == nullptr ? nullptr : SystemDictionary::find_instance_klass(Thread::current(), name, Handle());
  const oop mirror = launcher == nullptr ? (oop)nullptr : read_field(launcher->java_mirror(), launcher, "appClass");
  if (mirror != nullptr) {
    ResourceMark rm;
    const char* const signature = os::strdup(java_lang_Class::as_Klass(mirror)->signature_name(), mtServiceability);
    if (!Atomic::replace_if_null(&_main_class, signature)) {
      os::free((void*)signature);
    }
  }
}

} // namespace heapsampler
