// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARY_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARY_HPP

#include "heapsampler/native/heapSamplerFunctions.hpp"
#include "memory/allocation.hpp"

struct dl_phdr_info;

namespace heapsampler {

// One object that the dynamic linker has loaded: a shared library, or the program itself.
// It is valid only within Libraries::hold().
class Library {
  const char* _path;
  uintptr_t _base;
  uintptr_t _start = UINTPTR_MAX;
  uintptr_t _end = 0;
  // The linker makes these addresses read-only once it has filled them in.
  uintptr_t _relro_start = 0;
  uintptr_t _relro_end = 0;
  const void* _dynamic = nullptr;
  uintptr_t _definitions[Functions::count] = {};

  uintptr_t dynamic_value(int64_t tag) const;
  template <typename T> const T* dynamic_table(int64_t tag) const;
  size_t symbol_count() const;

public:
  // A place where the library keeps the address of one of the Functions.
  struct Slot {
    volatile uintptr_t* address;
    uint function;
    bool is_variable; // the program may store something else there
  };

  class SlotClosure {
  public:
    virtual void do_slot(const Slot& slot) = 0;
  };

  explicit Library(const dl_phdr_info& info);

  const char* path() const;
  bool has_name(const char* prefix) const;
  // Whether it names the other as a dependency.
  bool needs(const Library& other) const;
  bool contains(uintptr_t address) const { return address >= _start && address < _end; }

  // Where the library has this function for others to call, or 0.
  uintptr_t definition(uint function) const { return _definitions[function]; }

  void slots_do(SlotClosure& closure) const;
  // Does nothing if the slot no longer has the old value. One thread at a time may call it.
  void replace(const Slot& slot, uintptr_t old_value, uintptr_t new_value) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERLIBRARY_HPP
