// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heapSampler.hpp"
#include "heapsampler/native/heapSamplerForwarders.hpp"
#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerLibraries.hpp"
#include "heapsampler/native/heapSamplerNativeThread.hpp"
#include "heapsampler/native/heapSamplerSources.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"

#if HEAPSAMPLER_REDIRECTS_IMPORTS

#include <dlfcn.h>
#include <pthread.h>
#include <sys/auxv.h>

namespace heapsampler {

// A slot, and what it held when it was last looked at.
struct Watched {
  volatile uintptr_t* address;
  uintptr_t value;
};

struct WatchList : public CHeapObj<mtServiceability> {
  Memory memory;
  Blocks<Watched> slots;

  WatchList() : memory(Memory::transient), slots(memory) {}
};

static SpinLock lock; // guards what follows, and is held while a slot is written
static volatile bool is_redirected = false;
static WatchList* watched = nullptr; // null unless it is whole
static Libraries::Generation watched_generation = 0;

// Brings the slots of one library in line with is_redirected.
class Redirection : private Library::SlotClosure {
  const Libraries& _all;
  const Library& _library;
  Blocks<Watched>& _watched;

  // The function that the slot's calls reach, forwarders aside. 0 if that is unknown, or no longer this function.
  uintptr_t original_in(const Library::Slot& slot, uintptr_t value) const {
    const uintptr_t original = Forwarders::original_of(value);
    if (slot.is_variable) {
      return original == _all.global(slot.function) || _all.is_definition(slot.function, original) ? original : 0;
    }
    // Until its first call, a slot leads to a stub in its own library.
    const uintptr_t own_definition = _library.definition(slot.function);
    if (!_library.contains(original) || original == own_definition) {
      return original;
    }
    // A program that is not position-independent passes such a stub off as the function.
    const uintptr_t predicted = _all.predict(_library, slot.function);
    return _library.contains(predicted) && predicted != own_definition ? 0 : predicted;
  }

  uintptr_t entry_for(Shape shape, uintptr_t original) const {
    const Library* const provider = _all.containing(original);
    if (provider == nullptr) {
      return original;
    }
    if (shape == Shape::operator_delete && !_all.is_allocator(*provider)) {
      return original;
    }
    if (shape == Shape::operator_new && !_all.is_allocator(*provider)) {
      shape = Shape::wrapper;
    }
    if (shape == Shape::wrapper && provider == &_library) {
      return original;
    }
    return Forwarders::entry_for(shape, original, Sources::of_library(_library.path()), Sources::of_library(provider->path()));
  }

  void do_slot(const Library::Slot& slot) override {
    const uintptr_t value = Atomic::load(slot.address);
    const uintptr_t original = Atomic::load(&is_redirected) ? original_in(slot, value) : 0;
    const uintptr_t entry = original == 0 ? 0 : entry_for(Functions::all[slot.function].shape, original);
    const uintptr_t restored = Forwarders::original_of(value);

    const SpinLock::Locker locker(lock);
    const uintptr_t wanted = !is_redirected ? restored : entry != original ? entry : value;
    if (wanted != value) {
      _library.replace(slot, value, wanted);
    }
    if (!slot.is_variable) {
      // If another thread has just written it, the next check finds it changed.
      _watched.append({slot.address, Atomic::load(slot.address) == wanted ? wanted : value});
    }
  }

public:
  Redirection(const Libraries& all, const Library& library, Blocks<Watched>& watched) : _all(all), _library(library), _watched(watched) {}

  void run() { _library.slots_do(*this); }
};

// The JVM's own calls are left out. An allocator's calls to itself are part of one that has been seen. And an older
// linker calls malloc through slots to make a thread's local storage, which the hooks need.
static bool is_left_alone(const Libraries& all, const Library& library) {
  return library.contains((uintptr_t)&is_left_alone) || all.is_allocator(library) || library.contains(::getauxval(AT_BASE));
}

static void update_all() {
  const NativeThread::Inside is_the_jvms_own;
  WatchList* list = new (std::nothrow) WatchList();
  if (list == nullptr) {
    return;
  }
  Libraries::hold([&](const Libraries& all) {
    all.for_each([&](const Library& library) {
      if (!is_left_alone(all, library)) {
        Redirection(all, library, list->slots).run();
      }
    });
    const SpinLock::Locker locker(lock);
    delete watched;
    watched = nullptr;
    watched_generation = all.generation();
    if (is_redirected && !list->memory.ran_short()) {
      swap(list, watched);
    }
  });
  delete list;
}

static bool is_up_to_date(bool checks_slots) {
  const NativeThread::Inside is_the_jvms_own;
  bool is_same = false;
  Libraries::while_unchanging([&](Libraries::Generation generation) {
    const SpinLock::Locker locker(lock);
    is_same = watched != nullptr && watched_generation == generation;
    if (is_same && checks_slots) {
      watched->slots.for_each([&](const Watched& slot) { is_same &= Atomic::load(slot.address) == slot.value; });
    }
  });
  return is_same;
}

static void update_unless_current(bool checks_slots) {
  if (Atomic::load_acquire(&is_redirected) && !NativeThread::current().is_inside && !is_up_to_date(checks_slots)) {
    const int saved_errno = errno;
    update_all();
    errno = saved_errno;
  }
}

// The child of a fork has none of the other threads, which may have held any lock. So it records nothing.
// The thread is inside throughout, since the handlers of other libraries may come first in the child.
static void before_fork() {
  NativeThread::current().is_inside = true;
}

static void after_fork() {
  NativeThread::current().is_inside = false;
}

static void after_fork_in_child() {
  is_redirected = false;
  HeapSampler::set_following_native(false);
  Forwarders::switch_off_alone();
  after_fork();
}

static void switch_to(bool on) {
  if (on != is_redirected) {
    Forwarders::switch_to(on);
    {
      const SpinLock::Locker locker(lock);
      Atomic::release_store(&is_redirected, on);
    }
    update_all();
  }
}

void Imports::redirect() {
  static const int result = ::pthread_atfork(before_fork, after_fork, after_fork_in_child);
  (void)result;
  switch_to(true);
}

void Imports::restore() {
  switch_to(false);
}

void Imports::keep_up() {
  update_unless_current(true /* checks_slots */);
}

// Only the functions that allocate or free by themselves. The others end up calling those through a slot.
static bool is_forwarded_when_found(uint function) {
  return function < Functions::count && Functions::all[function].shape <= Shape::free;
}

static uintptr_t entry_for_found(uint function, void* address, uint source) {
  return Forwarders::entry_for(Functions::all[function].shape, Forwarders::original_of((uintptr_t)address), source);
}

uintptr_t Imports::before_dlsym(void* handle, const char* name, uint source) {
  // Whoever asks for the next definition means to take its place, and may be doing so within malloc.
  if (handle == RTLD_NEXT) {
    return 0;
  }
  if (handle != RTLD_DEFAULT) {
    update_unless_current(false /* checks_slots */);
  }
  const uint function = Functions::index_of(name);
  void* const address = is_forwarded_when_found(function) ? ::dlsym(handle, name) : nullptr;
  return address == nullptr ? 0 : entry_for_found(function, address, source);
}

void* Imports::after_look_up_by_jvm(const char* name, void* address) {
  update_unless_current(false /* checks_slots */);
  const uint function = Functions::index_of(name);
  Dl_info provider;
  if (address == nullptr || !is_forwarded_when_found(function) || ::dladdr(address, &provider) == 0) {
    return address;
  }
  // No library calls it, so it is named after the one that has it.
  return (void*)entry_for_found(function, address, Sources::of_library(provider.dli_fname));
}

} // namespace heapsampler

#endif // HEAPSAMPLER_REDIRECTS_IMPORTS
