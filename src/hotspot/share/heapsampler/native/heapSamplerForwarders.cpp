// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerAllocations.hpp"
#include "heapsampler/native/heapSamplerForwarders.hpp"
#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerSources.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"

#if HEAPSAMPLER_REDIRECTS_IMPORTS

namespace heapsampler {

// These functions must end in a jump, however the rest is compiled: dlsym looks at who called it.
#ifdef __clang__
#define ENDS_IN_JUMP
#else
#define ENDS_IN_JUMP __attribute__((optimize("O2")))
#endif

using Code = Forwarder::Code;

// The library that called, or that called the wrapper which did.
static uint source_of(const Forwarder* forwarder, const Forwarder* wrapper) {
  return wrapper != nullptr && wrapper->provider == forwarder->source ? wrapper->source : forwarder->source;
}

template <Shape shape>
static uintptr_t allocate(uintptr_t a, uintptr_t b, uintptr_t c, const Forwarder* forwarder) {
  const auto call = [=] { return forwarder->original(a, b, c, nullptr); };
  NativeThread& thread = NativeThread::current();
  if (thread.is_inside) {
    return call();
  }
  const auto source = [forwarder, wrapper = thread.wrapper] { return source_of(forwarder, wrapper); };
  thread.wrapper = nullptr;
  const NativeThread::Inside inside(thread);
  if (shape == Shape::realloc) {
    return Allocations::reallocate(thread, a, b, call, source);
  }
  const uintptr_t result = call();
  if (shape == Shape::posix_memalign) {
    Allocations::allocated(thread, (int)result == 0 ? *(uintptr_t*)a : 0, c, source);
  } else {
    Allocations::allocated(thread, result, shape == Shape::size_first ? a : shape == Shape::size_second ? b : a * b, source);
  }
  return result;
}

// An exception passes through this frame without running a destructor, so the call is outside Inside.
static uintptr_t allocate_or_throw(uintptr_t size, uintptr_t b, uintptr_t c, const Forwarder* forwarder) {
  const uintptr_t result = forwarder->original(size, b, c, nullptr);
  NativeThread& thread = NativeThread::current();
  if (!thread.is_inside) {
    const NativeThread::Inside inside(thread);
    Allocations::allocated(thread, result, size, [=] { return forwarder->source; });
  }
  return result;
}

static uintptr_t release(uintptr_t address, uintptr_t b, uintptr_t c, const Forwarder* forwarder) {
  Allocations::before_free(address);
  return forwarder->original(address, b, c, nullptr);
}

static uintptr_t wrap(uintptr_t a, uintptr_t b, uintptr_t c, const Forwarder* forwarder) {
  NativeThread::current().wrapper = forwarder;
  return forwarder->original(a, b, c, nullptr);
}

ENDS_IN_JUMP static uintptr_t look_up(uintptr_t handle, uintptr_t name, uintptr_t c, const Forwarder* forwarder) {
  const uintptr_t entry = Imports::before_dlsym((void*)handle, (const char*)name, forwarder->source);
  return entry != 0 ? entry : forwarder->original(handle, name, c, nullptr);
}

static Code hook_of(Shape shape) {
  switch (shape) {
    case Shape::size_first:      return allocate<Shape::size_first>;
    case Shape::size_second:     return allocate<Shape::size_second>;
    case Shape::calloc:          return allocate<Shape::calloc>;
    case Shape::realloc:         return allocate<Shape::realloc>;
    case Shape::posix_memalign:  return allocate<Shape::posix_memalign>;
    case Shape::operator_new:    return allocate_or_throw;
    case Shape::free:
    case Shape::operator_delete: return release;
    case Shape::wrapper:         return wrap;
    case Shape::dlsym:           return look_up;
  }
  ShouldNotReachHere();
  return nullptr;
}

// A library takes about four. The last ones are kept for calls whose source is no longer told apart.
static const uint capacity = 2048;
static const uint most_with_source = capacity - 128;

static SpinLock lock;
static Forwarder forwarders[capacity];
static uint count = 0;
static bool are_on = false;

// The entry points are compiled in, so no code is made while the program runs.
template <uint index>
ENDS_IN_JUMP static uintptr_t enter(uintptr_t a, uintptr_t b, uintptr_t c) {
  // A hook must see the AddressTable that was made before it was switched on. Atomic would not be inlined here.
  return __atomic_load_n(&forwarders[index].target, __ATOMIC_ACQUIRE)(a, b, c, &forwarders[index]);
}

#define ENTRIES_8(i) enter<i>, enter<i + 1>, enter<i + 2>, enter<i + 3>, enter<i + 4>, enter<i + 5>, enter<i + 6>, enter<i + 7>
#define ENTRIES_32(i) ENTRIES_8(i), ENTRIES_8(i + 8), ENTRIES_8(i + 16), ENTRIES_8(i + 24)
#define ENTRIES_128(i) ENTRIES_32(i), ENTRIES_32(i + 32), ENTRIES_32(i + 64), ENTRIES_32(i + 96)
#define ENTRIES_512(i) ENTRIES_128(i), ENTRIES_128(i + 128), ENTRIES_128(i + 256), ENTRIES_128(i + 384)

static uintptr_t (*const entries[capacity])(uintptr_t, uintptr_t, uintptr_t) = {
  ENTRIES_512(0), ENTRIES_512(512), ENTRIES_512(1024), ENTRIES_512(1536)
};

// Gives `count` if there is none.
static uint find(const Forwarder& wanted) {
  uint index = 0;
  while (index < count && (forwarders[index].original != wanted.original || forwarders[index].shape != wanted.shape ||
                           forwarders[index].source != wanted.source)) {
    index++;
  }
  return index;
}

uintptr_t Forwarders::entry_for(Shape shape, uintptr_t original, uint source, uint provider) {
  // All libraries share the forwarder for free, so they still agree on its address.
  const bool needs_source = hook_of(shape) != release;
  Forwarder wanted = {nullptr, (Code)original, shape, (uint16_t)(needs_source ? source : Sources::other), (uint16_t)provider};
  const SpinLock::Locker locker(lock);
  if (find(wanted) == count && count >= most_with_source) {
    wanted.source = Sources::other;
  }
  const uint index = find(wanted);
  if (index == capacity) {
    return original;
  }
  if (index == count) {
    wanted.target = are_on ? hook_of(shape) : wanted.original;
    forwarders[index] = wanted;
    // The child of a fork may read the count at any moment.
    Atomic::release_store(&count, index + 1);
  }
  return (uintptr_t)entries[index];
}

uintptr_t Forwarders::original_of(uintptr_t address) {
  const SpinLock::Locker locker(lock);
  for (uint index = 0; index < count; index++) {
    if ((uintptr_t)entries[index] == address) {
      return (uintptr_t)forwarders[index].original;
    }
  }
  return address;
}

static void set_targets(bool on) {
  are_on = on;
  for (Forwarder* forwarder = forwarders; forwarder < forwarders + count; forwarder++) {
    Atomic::release_store(&forwarder->target, on ? hook_of(forwarder->shape) : forwarder->original);
  }
}

void Forwarders::switch_to(bool on) {
  const SpinLock::Locker locker(lock);
  set_targets(on);
}

void Forwarders::switch_off_alone() {
  set_targets(false);
}

} // namespace heapsampler

#endif // HEAPSAMPLER_REDIRECTS_IMPORTS
