// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARIES_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARIES_HPP

#include "heapsampler/native/heapSamplerLibrary.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"

namespace heapsampler {

// All the libraries that are loaded, and how the linker binds their calls.
//
// It reads their tables by itself. To ask the linker would take a dlopen of each, which may run its initializers too early.
class Libraries : public StackObj {
public:
  // It changes whenever a library is loaded or unloaded.
  using Generation = uint64_t;

  // Calls f(generation), during which the linker unloads no library and lists no new one. f must not call the linker.
  template <typename F>
  static void while_unchanging(F f) {
    run_unchanging([](Generation generation, void* data) { (*(F*)data)(generation); }, &f);
  }

  // The same with f(libraries), once all of them are relocated. It may wait for another thread's dlopen,
  // in which any code may run. So no lock may be held. It does nothing if there is no memory.
  template <typename F>
  static void hold(F f) {
    for (bool is_done = false; !is_done;) {
      Libraries all;
      while_unchanging([&](Generation generation) {
        is_done = generation == all._generation;
        if (is_done && all.list()) {
          f(all);
        }
      });
    }
  }

private:
  Memory _memory;
  Blocks<Library> _libraries;
  Generation _generation = 0;
  uintptr_t _global[Functions::count];
  bool _has_deep_binding = false;

  static void run_unchanging(void (*f)(Generation, void*), void* data);

  Libraries();
  bool list();
  void look_for_deep_binding();

public:
  Generation generation() const { return _generation; }

  template <typename F>
  void for_each(F f) const { _libraries.for_each(f); }
  // Null if there is none.
  const Library* containing(uintptr_t address) const;

  // What a call is bound to that looks in the program and its libraries first, as nearly all do. 0 if none has it.
  uintptr_t global(uint function) const { return _global[function]; }
  // Whether some library has the function at this address.
  bool is_definition(uint function, uintptr_t address) const;
  // Whether it has taken the place of the C library's malloc, as a preloaded jemalloc does.
  bool is_allocator(const Library& library) const;

  // The linker fills a slot only at its first call. This is what it will put there, or 0 if that is not certain.
  uintptr_t predict(const Library& caller, uint function) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARIES_HPP
