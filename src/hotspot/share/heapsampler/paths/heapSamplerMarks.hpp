// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERMARKS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERMARKS_HPP

#include "heapsampler/utilities/heapSamplerJavaHeap.hpp"
#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "oops/oopsHierarchy.hpp"

namespace heapsampler {

// A bit for each place where an object can begin, which is set once the search has reached it. The bits take 1/64 of
// the heap, and are allocated only for the fragments of it that have objects.
//
// Objects are given by their word: their distance in words from the start of the heap.
// Setting a bit is not atomic. Threads may mark at the same time if they keep to different stripes.
class Marks : public StackObj {
  static const int fragment_shift = 24; // 128 MiB of heap, whose bits fill one large page
  static const size_t fragment_length = ((size_t)1 << fragment_shift) / BitsPerWord;
  static const size_t fragment_bytes = fragment_length * sizeof(uintptr_t);

  Memory& _memory;
  const JavaHeap::Range _heap;
  const size_t _fragment_count;
  uintptr_t* volatile* const _fragments;
  uintptr_t _all_set; // stands in for bits that could not be allocated

  uintptr_t* fragment_of(size_t word) const { return Atomic::load_acquire(&_fragments[word >> fragment_shift]); }
  static size_t index_of(size_t word) { return word / BitsPerWord % fragment_length; }
  static uintptr_t bit_of(size_t word) { return (uintptr_t)1 << word % BitsPerWord; }
  uintptr_t* add_fragment(size_t word);

public:
  explicit Marks(Memory& memory);
  ~Marks();

  // What they take besides that which `memory` counts.
  size_t mapped_bytes() const;

  // Converts between objects and their words. A loop keeps its own copy in a register.
  struct Words {
    uintptr_t start;

    size_t word_of(oop object) const { return (cast_from_oop<uintptr_t>(object) - start) / HeapWordSize; }
    void* address_of(size_t word) const { return (void*)(start + word * HeapWordSize); }
  };

  Words words() const { return {_heap.start}; }
  size_t word_of(oop object) const { return words().word_of(object); }
  void* address_of(size_t word) const { return words().address_of(word); }

  // The bits of a stripe fill two cache lines, which processors often fetch together.
  static size_t stripe_of(size_t word) { return word / (2 * 64 * BitsPerByte); }

  // Finds the bits that have an object's. A loop keeps its own, in registers.
  class Finder {
    Marks& _marks;
    uintptr_t* volatile* const _fragments;

  public:
    explicit Finder(Marks& marks) : _marks(marks), _fragments(marks._fragments) {}

    // If there is no memory, they are bits that are all set.
    uintptr_t* bits_of(size_t word) const {
      uintptr_t* const fragment = Atomic::load_acquire(&_fragments[word >> fragment_shift]);
      return fragment != nullptr ? fragment + index_of(word) : _marks.add_fragment(word);
    }
  };

  // False if it was set already.
  static bool set(uintptr_t* bits, size_t word) {
    const uintptr_t before = *bits;
    *bits = before | bit_of(word);
    return (before & bit_of(word)) == 0;
  }

  bool is_marked(size_t word) const {
    const uintptr_t* const fragment = fragment_of(word);
    return fragment != nullptr && (fragment[index_of(word)] & bit_of(word)) != 0;
  }

  bool mark(size_t word) { return set(Finder(*this).bits_of(word), word); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERMARKS_HPP
