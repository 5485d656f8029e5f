// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerIndex.hpp"

namespace heapsampler {

void Index::place(Entry entry) {
  uint32_t i = home(entry.tag);
  while (_entries[i].id_plus_one != 0) {
    i = after(i);
  }
  _entries[i] = entry;
}

bool Index::grow() {
  Entry* const old_entries = _entries;
  const uint32_t old_capacity = _capacity;
  const uint32_t capacity = MAX2(old_capacity + old_capacity / 2, 16u);
  Entry* const entries = capacity > old_capacity ? _memory->allocate_zeroed<Entry>(capacity) : nullptr;
  if (entries == nullptr) {
    return false;
  }
  _entries = entries;
  _capacity = capacity;
  for (uint32_t i = 0; i < old_capacity; i++) {
    if (old_entries[i].id_plus_one != 0) {
      place(old_entries[i]);
    }
  }
  _memory->free(old_entries, old_capacity * sizeof(Entry));
  return true;
}

void Index::insert(uint64_t hash, uint32_t id) {
  assert(_count + 1 < _capacity, "make_room() comes first");
  place({tag_of(hash), id + 1});
  _count++;
}

void Index::clear() {
  if (_count > 0) {
    memset(_entries, 0, _capacity * sizeof(Entry));
    _count = 0;
  }
}

void Index::remove(uint64_t hash, uint32_t id) {
  uint32_t i = home(tag_of(hash));
  while (_entries[i].id_plus_one != id + 1) {
    assert(_entries[i].id_plus_one != 0, "must be present");
    i = after(i);
  }
  _entries[i] = {};
  _count--;
  // The entries that follow may have been pushed past the gap.
  for (i = after(i); _entries[i].id_plus_one != 0; i = after(i)) {
    const Entry entry = _entries[i];
    _entries[i] = {};
    place(entry);
  }
}

} // namespace heapsampler
