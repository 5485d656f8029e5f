// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerMarks.hpp"
#include "runtime/os.hpp"
#ifdef LINUX
#include "os_linux.hpp"
#endif

namespace heapsampler {

// The bits are used at random, which is much faster in large pages. Mapped memory is zero, and unlike that of malloc
// it goes back to the system afterwards.
static uintptr_t* map(size_t bytes) {
  char* const start = os::reserve_memory_aligned(bytes, bytes, mtServiceability);
  if (start == nullptr) {
    return nullptr;
  }
  if (!os::commit_memory(start, bytes, !ExecMem)) {
    os::release_memory(start, bytes);
    return nullptr;
  }
  LINUX_ONLY(os::Linux::madvise_transparent_huge_pages(start, bytes);)
  return (uintptr_t*)start;
}

static void unmap(uintptr_t* start, size_t bytes) {
  if (start != nullptr) {
    os::release_memory((char*)start, bytes);
  }
}

Marks::Marks(Memory& memory) :
  _memory(memory),
  _heap(JavaHeap::address_range()),
  _fragment_count((_heap.size / HeapWordSize >> fragment_shift) + 1),
  _fragments(memory.allocate_zeroed<uintptr_t*>(_fragment_count)),
  _all_set(UINTPTR_MAX) {}

Marks::~Marks() {
  for (size_t i = 0; _fragments != nullptr && i < _fragment_count; i++) {
    unmap(_fragments[i], fragment_bytes);
  }
  _memory.free((void*)_fragments, _fragment_count * sizeof(uintptr_t*));
}

size_t Marks::mapped_bytes() const {
  size_t bytes = 0;
  for (size_t i = 0; _fragments != nullptr && i < _fragment_count; i++) {
    bytes += _fragments[i] == nullptr ? 0 : fragment_bytes;
  }
  return bytes;
}

// A fragment has many stripes, so several threads may come to it at once. Returns the bits that have the word's.
NOINLINE uintptr_t* Marks::add_fragment(size_t word) {
  uintptr_t* const fragment = _memory.ran_short() ? nullptr : map(fragment_bytes);
  if (fragment == nullptr) {
    _memory.set_ran_short();
  } else if (!Atomic::replace_if_null(&_fragments[word >> fragment_shift], fragment)) {
    unmap(fragment, fragment_bytes);
  }
  return fragment_of(word) == nullptr ? &_all_set : fragment_of(word) + index_of(word);
}

} // namespace heapsampler
