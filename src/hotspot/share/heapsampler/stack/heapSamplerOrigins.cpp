// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "classfile/symbolTable.hpp"
#include "classfile/systemDictionary.hpp"
#include "heapsampler/stack/heapSamplerOrigins.hpp"
#include "heapsampler/utilities/heapSamplerJdkField.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/resourceArea.hpp"
#include "oops/instanceKlass.inline.hpp"
#include "oops/oop.inline.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/javaThread.hpp"

namespace heapsampler {

const char* volatile Origins::_main_class = nullptr;

static JdkField code_source_field("codesource", JVM_SIGNATURE_CLASS);
static JdkField location_field("locationNoFragString", JVM_SIGNATURE_CLASS);
static JdkField main_class_field("appClass", JVM_SIGNATURE_CLASS);

bool Origins::is_from_folder(const InstanceKlass* klass) {
  assert_objects_stay_put();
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
  assert_objects_stay_put();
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

// A package's first parts say whose it is, and few of them differ.
void Origins::Clues::add_folder_class(const char* name) {
  const int most_parts = 4;
  const uint32_t most_packages = 100;
  size_t length = 0;
  int parts = 0;
  for (const char* dot = name; parts < most_parts && (dot = strchr(dot, '.')) != nullptr; dot++, parts++) {
    length = dot - name;
  }
  if (_folder_packages.count() < most_packages) {
    _folder_packages.intern(name, length);
  }
}

void Origins::Clues::describe(Facts& facts) const {
  if (main_class() != nullptr) {
    Buffer name;
    Text::append_class(name, main_class());
    facts.add("main_class", "%s", name.text());
  }
  for (uint32_t id = 0; id < _folder_packages.count(); id++) {
    facts.add("folder_package", "%s", *_folder_packages[id] == '\0' ? "[unnamed package]" : _folder_packages[id]);
  }
}

} // namespace heapsampler
