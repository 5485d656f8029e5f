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

// A reference field of one of the JDK's classes. Finding it is slow, so that is done once.
class JdkField {
  const char* const _name;
  volatile int _offset; // 0 until it is found

public:
  constexpr explicit JdkField(const char* name) : _name(name), _offset(0) {}

  // Null also if the class has no such field. For a static field, `object` is the class's mirror.
  oop read(oop object, const InstanceKlass* declarer) {
    if (object != nullptr && Atomic::load(&_offset) == 0) {
      for (JavaFieldStream field(declarer); !field.done(); field.next()) {
        if (field.name()->equals(_name) && is_reference_type(Signature::basic_type(field.signature()))) {
          Atomic::store(&_offset, field.offset());
        }
      }
    }
    const int offset = Atomic::load(&_offset);
    return object == nullptr || offset == 0 ? (oop)nullptr : object->obj_field(offset);
  }
};

static JdkField code_source_field("codesource");
static JdkField location_field("locationNoFragString");
static JdkField main_class_field("appClass");

bool Origins::is_from_folder(const InstanceKlass* klass) {
  assert_java_thread_in_vm();
  const oop source = code_source_field.read(klass->protection_domain(), vmClasses::ProtectionDomain_klass());
  const oop location = location_field.read(source, vmClasses::CodeSource_klass());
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
  const oop mirror = launcher == nullptr ? (oop)nullptr : main_class_field.read(launcher->java_mirror(), launcher);
  if (mirror != nullptr) {
    ResourceMark rm;
    const char* const signature = os::strdup(java_lang_Class::as_Klass(mirror)->signature_name(), mtServiceability);
    if (!Atomic::replace_if_null(&_main_class, signature)) {
      os::free((void*)signature);
    }
  }
}

} // namespace heapsampler
