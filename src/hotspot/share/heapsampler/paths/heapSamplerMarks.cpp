// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerMarks.hpp"

namespace heapsampler {

Marks::Marks(Memory& memory) :
  _memory(memory),
  _heap(JavaHeap::address_range()),
  _fragment_count((_heap.size / HeapWordSize >> fragment_shift) + 1),
  _fragments(memory.allocate_zeroed<uintptr_t*>(_fragment_count)),
  _all_set(UINTPTR_MAX) {}

Marks::~Marks() {
  for (size_t i = 0; _fragments != nullptr && i < _fragment_count; i++) {
    _memory.free(_fragments[i], fragment_length * sizeof(uintptr_t));
  }
  _memory.free((void*)_fragments, _fragment_count * sizeof(uintptr_t*));
}

// A fragment has many stripes, so several threads may come to it at once. Returns the bits that have the word's.
NOINLINE uintptr_t* Marks::add_fragment(size_t word) {
  uintptr_t* const fragment = _memory.allocate_zeroed<uintptr_t>(fragment_length);
  if (!Atomic::replace_if_null(&_fragments[word >> fragment_shift], fragment)) {
    _memory.free(fragment, fragment_length * sizeof(uintptr_t));
  }
  return fragment_of(word) == nullptr ? &_all_set : fragment_of(word) + index_of(word);
}

} // namespace heapsampler
