// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// The body of a library that allocates in every way, for Library.java. It is linked twice, since
// the way a library is linked decides how it finds malloc.

#ifndef HEAP_SAMPLER_ALLOCATING_HPP
#define HEAP_SAMPLER_ALLOCATING_HPP

#include <dlfcn.h>
#include <malloc.h>

#include <cstdlib>
#include <new>

#include "heapSamplerAgents.hpp"

// C++14 does not declare the aligned operators, although its library has them.
void* aligned_new(size_t size, size_t alignment) __asm__("_ZnwmSt11align_val_t");
void* aligned_new_array(size_t size, size_t alignment) __asm__("_ZnamSt11align_val_t");
void aligned_delete(void* block, size_t alignment) __asm__("_ZdlPvSt11align_val_t");
void aligned_delete_array(void* block, size_t alignment) __asm__("_ZdaPvSt11align_val_t");

static const size_t ALIGNMENT = 64;
static const size_t LONGEST_TEXT = 4095;

// Hides a value from the compiler, which would turn a call into a jump or into another call.
template <typename T>
static T opaque(T value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}

struct Way {
  void* (*allocate)(size_t size);
  void (*release)(void* block);
};

// The loader fills these in, and then makes the constant one read-only.
static Way writable_pointers = {malloc, free};
static const Way CONSTANT_POINTERS = {malloc, free};

template <typename Function>
static Function look_up(const char* name) {
  return reinterpret_cast<Function>(opaque(dlsym(RTLD_DEFAULT, name)));
}

static void plain_free(void* block) {
  free(block);
  opaque(0);
}

static void* copy_text(size_t size) {
  char text[LONGEST_TEXT + 1];
  if (size == 0 || size > sizeof(text)) {
    return nullptr;
  }
  memset(text, 'x', size - 1);
  text[size - 1] = '\0';
  return strdup(text);
}

// In the order of Way.java.
static const Way WAYS[] = {
    {[](size_t n) { return opaque(malloc(n)); }, plain_free},
    {[](size_t n) { return opaque(calloc(n / 8, 8)); }, plain_free},
    {[](size_t n) { return opaque(realloc(opaque<void*>(nullptr), n)); },
     [](void* p) { opaque(realloc(p, 0)); }},
    {[](size_t n) {
       void* block = nullptr;
       return posix_memalign(&block, ALIGNMENT, n) == 0 ? block : nullptr;
     },
     plain_free},
    {[](size_t n) { return opaque(aligned_alloc(ALIGNMENT, n)); }, plain_free},
    {[](size_t n) { return opaque(memalign(ALIGNMENT, n)); }, plain_free},
    {copy_text, plain_free},
    {[](size_t n) { return opaque(operator new(n)); }, [](void* p) { operator delete(p); }},
    {[](size_t n) { return opaque(operator new[](n)); }, [](void* p) { operator delete[](p); }},
    {[](size_t n) { return opaque(operator new(n, std::nothrow)); },
     [](void* p) { operator delete(p, std::nothrow); }},
    {[](size_t n) { return opaque(operator new[](n, std::nothrow)); },
     [](void* p) { operator delete[](p, std::nothrow); }},
    {[](size_t n) { return opaque(aligned_new(n, ALIGNMENT)); },
     [](void* p) { aligned_delete(p, ALIGNMENT); }},
    {[](size_t n) { return opaque(aligned_new_array(n, ALIGNMENT)); },
     [](void* p) { aligned_delete_array(p, ALIGNMENT); }},
    {[](size_t n) {
       void* block = operator new(n);
       *static_cast<size_t*>(block) = n;
       return block;
     },
     [](void* p) { operator delete(p, *static_cast<size_t*>(p)); }},
    {[](size_t n) { return malloc(n); }, [](void* p) { free(p); }},
    {[](size_t n) { return opaque(opaque(&writable_pointers)->allocate(n)); },
     [](void* p) { opaque(&writable_pointers)->release(p); }},
    {[](size_t n) { return opaque(opaque(&CONSTANT_POINTERS)->allocate(n)); },
     [](void* p) { opaque(&CONSTANT_POINTERS)->release(p); }},
    {[](size_t n) { return opaque(look_up<decltype(Way::allocate)>("malloc")(n)); },
     [](void* p) { look_up<decltype(Way::release)>("free")(p); }},
};

// These only jump, so that a way that jumps too leaves no return address in this library.
static jlong allocate(jlong way, jlong size) {
  return to_java(WAYS[way].allocate(static_cast<size_t>(size)));
}

static jlong release(jlong way, jlong block) {
  WAYS[way].release(from_java<void>(block));
  return 0;
}

// Returns 0 also for a bad_alloc.
static jlong try_to_allocate(jlong way, jlong size) {
  try {
    return allocate(way, size);
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

static jlong resize(jlong block, jlong size) {
  return to_java(opaque(realloc(from_java<void>(block), static_cast<size_t>(size))));
}

// Exports a function as plain C and as a native method.
#define EXPORT(function, method)                                                       \
  extern "C" JNIEXPORT jlong heapsampler_##function(jlong a, jlong b) {                \
    return function(a, b);                                                             \
  }                                                                                    \
  OFF_HEAP(jlong, JniFunctions, method)(JNIEnv*, jobject, jlong a, jlong b) { return function(a, b); }

EXPORT(allocate, allocate)
EXPORT(try_to_allocate, tryToAllocate)
EXPORT(release, release)
EXPORT(resize, resize)

#endif  // HEAP_SAMPLER_ALLOCATING_HPP
