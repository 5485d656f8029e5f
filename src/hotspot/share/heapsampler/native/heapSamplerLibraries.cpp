// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerLibraries.hpp"

#if HEAPSAMPLER_REDIRECTS_IMPORTS

#include <dlfcn.h>
#include <link.h>

namespace heapsampler {

Libraries::Generation Libraries::generation_in(const dl_phdr_info& info) {
  return info.dlpi_adds + info.dlpi_subs;
}

Libraries::Libraries() : _memory(Memory::transient), _libraries(_memory) {
  ::dl_iterate_phdr([](dl_phdr_info* info, size_t, void* data) {
    Libraries& all = *(Libraries*)data;
    all._generation = generation_in(*info);
    Library library(*info);
    if (!all._libraries.append(library)) {
      library.release();
    }
    return 0;
  }, this);
  _libraries.retain([](Library& library) {
    const bool is_there = library.pin();
    if (!is_there) {
      library.release();
    }
    return is_there;
  });
  // The program comes first, and its handle stands for the global scope.
  for (uint function = 0; function < Functions::count; function++) {
    _global[function] = _libraries.length() == 0 ? 0 : _libraries[0].look_up(function);
  }
}

Libraries::~Libraries() {
  for_each([](Library& library) { library.release(); });
  ::dlerror(); // the program must not find the errors of these look-ups
}

const Library* Libraries::containing(uintptr_t address) const {
  const Library* found = nullptr;
  for_each([&](const Library& library) { found = library.contains(address) ? &library : found; });
  return found;
}

static bool is_c_library(const Library& library) {
  return library.has_name("libc.so") || library.has_name("ld-musl");
}

bool Libraries::is_allocator(const Library& library) const {
  return library.contains(global(Functions::index_of("malloc"))) && !is_c_library(library);
}

uintptr_t Libraries::only_definition(uint function) const {
  uintptr_t found = 0;
  bool are_several = false;
  for_each([&](const Library& library) {
    const uintptr_t definition = library.look_up(function);
    are_several |= found != 0 && definition != 0 && definition != found;
    found = definition != 0 ? definition : found;
  });
  return are_several ? 0 : found;
}

// A wrong guess would hand memory of one allocator to another.
uintptr_t Libraries::predict(const Library& library, bool is_deep, uint function) const {
  const uintptr_t local = library.look_up(function);
  if (global(function) == 0) {
    // As for operator new. The library that was first asked for decides, and that may be another than this one.
    return local != 0 ? only_definition(function) : 0;
  }
  const Library* const provider = containing(local);
  const bool is_replaceable = provider == nullptr || is_c_library(*provider) || provider->has_name("libstdc++.so") || provider->has_name("libc++");
  return local == global(function) || (is_replaceable && !is_deep) ? global(function) : 0;
}

} // namespace heapsampler

#endif // HEAPSAMPLER_REDIRECTS_IMPORTS
