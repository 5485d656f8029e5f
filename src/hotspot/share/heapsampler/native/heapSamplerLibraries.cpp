// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerForwarders.hpp"
#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerLibraries.hpp"
#include "runtime/atomic.hpp"

#if HEAPSAMPLER_REDIRECTS_IMPORTS

#include <dlfcn.h>
#include <link.h>

namespace heapsampler {

// The linker holds a lock for as long as it lists the libraries, which the same thread may take again.
void Libraries::run_unchanging(void (*f)(Generation, void*), void* data) {
  auto call = [=](Generation generation) { f(generation, data); };
  ::dl_iterate_phdr([](dl_phdr_info* first, size_t, void* pointer) {
    (*(decltype(call)*)pointer)(first->dlpi_adds + first->dlpi_subs);
    return 1;
  }, &call);
}

// A library is listed before it is relocated. But dlsym waits for any dlopen that is under way, so after it all of this generation are.
Libraries::Libraries() : _memory(Memory::transient), _libraries(_memory) {
  while_unchanging([&](Generation generation) { _generation = generation; });
  for (uint function = 0; function < Functions::count; function++) {
    _global[function] = (uintptr_t)::dlsym(RTLD_DEFAULT, Functions::all[function].name);
  }
  ::dlerror(); // the program must not find the errors of these look-ups
}

bool Libraries::list() {
  const bool has_failed = ::dl_iterate_phdr([](dl_phdr_info* info, size_t, void* libraries) {
    return ((Blocks<Library>*)libraries)->append(Library(*info)) ? 0 : 1;
  }, &_libraries) != 0;
  look_for_deep_binding();
  return !has_failed;
}

// With RTLD_DEEPBIND, libraries look among their own dependencies first. Which ones do cannot be asked,
// but a slot that is bound to another function than the global one shows that some do.
void Libraries::look_for_deep_binding() {
  struct Look : Library::SlotClosure {
    Libraries& all;
    explicit Look(Libraries& libraries) : all(libraries) {}

    void do_slot(const Library::Slot& slot) override {
      const uintptr_t original = Forwarders::original_of(Atomic::load(slot.address));
      const uintptr_t global = all.global(slot.function);
      all._has_deep_binding |= global != 0 && original != global && all.is_definition(slot.function, original);
    }
  } look(*this);
  for_each([&](const Library& library) { library.slots_do(look); });
}

const Library* Libraries::containing(uintptr_t address) const {
  const Library* found = nullptr;
  for_each([&](const Library& library) { found = library.contains(address) ? &library : found; });
  return found;
}

bool Libraries::is_definition(uint function, uintptr_t address) const {
  const Library* const library = containing(address);
  return library != nullptr && library->definition(function) == address;
}

static bool is_c_library(const Library& library) {
  return library.has_name("libc.so") || library.has_name("ld-musl");
}

static bool is_standard(const Library& library) {
  return is_c_library(library) || library.has_name("ld-linux") || library.has_name("libstdc++.so") || library.has_name("libc++");
}

bool Libraries::is_allocator(const Library& library) const {
  return library.contains(global(Functions::index_of("malloc"))) && !is_c_library(library);
}

// A wrong guess would hand memory of one allocator to another.
uintptr_t Libraries::predict(const Library& caller, uint function) const {
  uintptr_t found = global(function);
  bool is_certain = true;
  for_each([&](const Library& library) {
    const uintptr_t definition = library.definition(function);
    if (definition == 0 || library.contains(found)) {
      return;
    }
    if (found == 0) {
      found = definition; // as for operator new, which the launcher does not need
    } else {
      // The global one wins unless the binding is deep. That may have yet to show where a library brings its own allocator.
      const bool is_near = &library == &caller || caller.needs(library) || library.needs(caller);
      is_certain &= global(function) != 0 && !_has_deep_binding && (!is_near || is_standard(library));
    }
  });
  return is_certain ? found : 0;
}

} // namespace heapsampler

#endif // HEAPSAMPLER_REDIRECTS_IMPORTS
