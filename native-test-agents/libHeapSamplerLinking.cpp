// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// The dynamic loader as native code sees it, for Linking.java.

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <string>

#include "heapSamplerAgents.hpp"

// Calls a function with the characters of a Java string. It is never a tail call, which matters
// because the loader's answers depend on who calls.
template <typename Function>
static jlong with_text(JNIEnv* jni, jstring text, Function function) {
  const char* characters = jni->GetStringUTFChars(text, nullptr);
  const void* result = function(characters);
  jni->ReleaseStringUTFChars(text, characters);
  return to_java(result);
}

OFF_HEAP(jlong, Linking, open)(JNIEnv* jni, jclass, jstring path) {
  return with_text(jni, path, [](const char* text) { return dlopen(text, RTLD_LAZY); });
}

OFF_HEAP(jlong, Linking, openDeeply)(JNIEnv* jni, jclass, jstring path) {
  return with_text(jni, path, [](const char* text) { return dlopen(text, RTLD_LAZY | RTLD_DEEPBIND); });
}

// For another library's constructor.
extern "C" JNIEXPORT jboolean heapsampler_look_up_any_symbol() {
  return dlsym(dlopen(nullptr, RTLD_LAZY), "abs") != nullptr;
}

OFF_HEAP(jint, Linking, close)(JNIEnv*, jclass, jlong handle) {
  return dlclose(from_java<void>(handle));
}

OFF_HEAP(jlong, Linking, symbol)(JNIEnv* jni, jclass, jlong handle, jstring name) {
  return with_text(jni, name, [=](const char* text) { return dlsym(from_java<void>(handle), text); });
}

OFF_HEAP(jstring, Linking, errorOfSymbol)(JNIEnv* jni, jclass, jlong handle, jstring name) {
  const jlong error = with_text(jni, name, [=](const char* text) {
    dlerror();
    dlsym(from_java<void>(handle), text);
    return dlerror();
  });
  return to_string(jni, from_java<const char>(error));
}

OFF_HEAP(jlong, Linking, base)(JNIEnv*, jclass, jlong handle) {
  link_map* library = nullptr;
  dlinfo(from_java<void>(handle), RTLD_DI_LINKMAP, &library);
  return static_cast<jlong>(library->l_addr);
}

OFF_HEAP(jlong, Linking, call)(JNIEnv*, jclass, jlong function, jlong a, jlong b) {
  return from_java<jlong(jlong, jlong)>(function)(a, b);
}

// A library's setting for its allocator, which starts as malloc.
static void* (*volatile chosen_allocator)(size_t) = malloc;

OFF_HEAP(jlong, Linking, chosenAllocator)(JNIEnv*, jclass) {
  return reinterpret_cast<jlong>(chosen_allocator);
}

OFF_HEAP(void, Linking, chooseAllocator)(JNIEnv*, jclass, jlong function) {
  chosen_allocator = from_java<void*(size_t)>(function);
}

OFF_HEAP(jlong, Linking, addressOfMalloc)(JNIEnv*, jclass) { return reinterpret_cast<jlong>(malloc); }

OFF_HEAP(jlong, Linking, addressOfFree)(JNIEnv*, jclass) { return reinterpret_cast<jlong>(free); }

// Returns the value of an entry in a library's dynamic section, or 0.
static ElfW(Addr) dynamic_entry(const link_map* library, ElfW(Sxword) tag) {
  for (const ElfW(Dyn)* entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == tag) {
      return entry->d_un.d_ptr;
    }
  }
  return 0;
}

// The loader makes these addresses absolute only where the dynamic section is writable.
template <typename T>
static const T* dynamic_table(const link_map* library, ElfW(Sxword) tag) {
  const ElfW(Addr) address = dynamic_entry(library, tag);
  return reinterpret_cast<const T*>(address < library->l_addr ? address + library->l_addr : address);
}

static void list_slots(const link_map* library, ElfW(Sxword) table, ElfW(Sxword) size, std::string& out) {
  const auto* relocations = dynamic_table<ElfW(Rela)>(library, table);
  const auto* symbols = dynamic_table<ElfW(Sym)>(library, DT_SYMTAB);
  const char* names = dynamic_table<char>(library, DT_STRTAB);
  for (size_t i = 0; i < dynamic_entry(library, size) / sizeof(*relocations); i++) {
    const size_t symbol = ELF64_R_SYM(relocations[i].r_info);
    if (symbol != 0) {
      const auto* slot = reinterpret_cast<const jlong*>(library->l_addr + relocations[i].r_offset);
      out += std::string(names + symbols[symbol].st_name) + " " + std::to_string(to_java(slot)) + " " +
             std::to_string(*slot) + " " + library->l_name + "\n";
    }
  }
}

OFF_HEAP(jstring, Linking, listSlots)(JNIEnv* jni, jclass) {
  std::string out;
  for (const link_map* library = _r_debug.r_map; library != nullptr; library = library->l_next) {
    list_slots(library, DT_RELA, DT_RELASZ, out);
    list_slots(library, DT_JMPREL, DT_PLTRELSZ, out);
  }
  return to_string(jni, out.c_str());
}
