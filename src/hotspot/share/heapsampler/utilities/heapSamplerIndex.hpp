// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERINDEX_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERINDEX_HPP

#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "runtime/prefetch.inline.hpp"

namespace heapsampler {

// Finds the id of a record by its hash. The records are kept elsewhere; an entry holds
// an id and the upper half of its hash, so growing never touches them.
class Index {
  struct Entry {
    uint32_t tag;
    uint32_t id_plus_one; // 0 in a free entry
  };

  Memory* _memory;
  Entry* _entries;
  uint32_t _capacity;
  uint32_t _count;

  static uint32_t tag_of(uint64_t hash) { return (uint32_t)(hash >> 32); }
  uint32_t home(uint32_t tag) const { return (uint32_t)(((uint64_t)tag * _capacity) >> 32); }
  uint32_t after(uint32_t position) const { return position + 1 == _capacity ? 0 : position + 1; }
  void place(Entry entry);
  bool grow();

public:
  static const uint32_t none = UINT32_MAX;

  Index() : _memory(nullptr), _entries(nullptr), _capacity(0), _count(0) {}
  explicit Index(Memory& memory) : Index() { use(memory); }
  ~Index() { _memory->free(_entries, _capacity * sizeof(Entry)); }
  NONCOPYABLE(Index);

  void use(Memory& memory) { _memory = &memory; }

  void prefetch(uint64_t hash) const { Prefetch::read(_entries + home(tag_of(hash)), 0); }

  // The id with this hash for which matches(id) is true, or none.
  template <typename F>
  uint32_t find(uint64_t hash, F matches) const {
    if (_count > 0) {
      const uint32_t tag = tag_of(hash);
      for (uint32_t i = home(tag); _entries[i].id_plus_one != 0; i = after(i)) {
        if (_entries[i].tag == tag && matches(_entries[i].id_plus_one - 1)) {
          return _entries[i].id_plus_one - 1;
        }
      }
    }
    return none;
  }

  // Must succeed before each insert().
  bool make_room() { return _count < _capacity / 4 * 3 || grow(); }

  void insert(uint64_t hash, uint32_t id);
  void remove(uint64_t hash, uint32_t id);
  // Keeps its memory, so as many entries as it had can be inserted without make_room().
  void clear();

  // Appends a record to `records` and indexes it. Returns its id, or none if there is no memory.
  template <typename T>
  uint32_t add(uint64_t hash, Blocks<T>& records, const T& record) {
    if (!make_room() || !records.append(record)) {
      return none;
    }
    insert(hash, records.length() - 1);
    return records.length() - 1;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERINDEX_HPP
