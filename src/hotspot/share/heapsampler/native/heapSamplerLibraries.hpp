// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARIES_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARIES_HPP

#include "heapsampler/native/heapSamplerLibrary.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"

namespace heapsampler {

// All the libraries that were loaded at one moment, pinned, and how the linker binds their calls.
// Making and destroying one takes the linker's lock, under which any code may run. So no lock may be held then.
class Libraries : public StackObj {
public:
  // It changes whenever a library is loaded or unloaded.
  using Generation = uint64_t;
  static Generation generation_in(const dl_phdr_info& info);

private:
  Memory _memory;
  Blocks<Library> _libraries;
  Generation _generation = 0;
  uintptr_t _global[Functions::count];

  uintptr_t only_definition(uint function) const;

public:
  Libraries();
  ~Libraries();

  Generation generation() const { return _generation; }
  bool is_complete() const { return !_memory.ran_short(); }

  template <typename F>
  void for_each(F f) const { _libraries.for_each(f); }
  // Null if there is none.
  const Library* containing(uintptr_t address) const;

  // What a call is bound to that looks in the program and its libraries first, as nearly all do. 0 if none has it.
  uintptr_t global(uint function) const { return _global[function]; }
  // Whether it has taken the place of the C library's malloc, as a preloaded jemalloc does.
  bool is_allocator(const Library& library) const;

  // The linker fills a slot only at its first call. This is what it will put there, or 0 if that is not certain.
  // A library that is `deep` looks among its own dependencies first.
  uintptr_t predict(const Library& library, bool is_deep, uint function) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARIES_HPP
