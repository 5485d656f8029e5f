// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERFORWARDERS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERFORWARDERS_HPP

#include "heapsampler/native/heapSamplerFunctions.hpp"
#include "memory/allStatic.hpp"

namespace heapsampler {

// Stands in for one function, for the calls of one library. Each has an entry point of its own. So it knows
// which library called even after a tail call, and each library keeps the allocator that it was bound to.
struct Forwarder {
  // On the processors that we know, a function ignores the arguments that it does not have.
  using Code = uintptr_t (*)(uintptr_t, uintptr_t, uintptr_t, const Forwarder*);

  Code volatile target; // where the entry point jumps: to a hook while forwarders are on, and else to `original`
  Code original;
  Shape shape;
  uint16_t source;      // the library that calls
  uint16_t provider;    // for a wrapper, the library that has it
};

// All forwarders. A program may keep the address of one for as long as it likes, so none is ever freed.
// One that is off costs a jump.
class Forwarders : AllStatic {
public:
  // Gives the entry point of such a forwarder, or `original` if there are too many.
  static uintptr_t entry_for(Shape shape, uintptr_t original, uint source, uint provider = 0);
  // What the forwarder with this entry point stands in for, or the address itself if it is none.
  static uintptr_t original_of(uintptr_t address);

  static void switch_to(bool on);
  // For the child of a fork, in which no lock may be taken.
  static void switch_off_alone();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERFORWARDERS_HPP
