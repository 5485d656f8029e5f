// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSUBJECTS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSUBJECTS_HPP

#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"
#include "memory/allocation.hpp"

namespace heapsampler {

// The objects that a search looks for, by their words (see Marks). It ends when it has found them all.
class Subjects : public StackObj {
public:
  struct Subject {
    size_t word;
    uint32_t index; // the caller's
    uint32_t node;  // Index::none until found
  };

private:
  Memory& _memory;
  Blocks<Subject> _subjects;
  Index _index;
  const size_t _filter_length;
  uintptr_t* const _filter; // a bit per hash, which spares most objects the index
  uint32_t _missing;

  static uint64_t hash_of(size_t word) { return word * Hash::golden_ratio; }
  uintptr_t& filter_word(uint64_t hash) const { return _filter[(hash >> 32) / BitsPerWord & (_filter_length - 1)]; }
  static uintptr_t filter_bit(uint64_t hash) { return (uintptr_t)1 << (hash >> 32) % BitsPerWord; }

  uint32_t find(size_t word) const {
    const uint64_t hash = hash_of(word);
    return (filter_word(hash) & filter_bit(hash)) == 0 ? Index::none :
           _index.find(hash, [&](uint32_t other) { return _subjects[other].word == word; });
  }

public:
  // If this leaves `memory` short, nothing may be called.
  Subjects(Memory& memory, uint32_t most) :
    _memory(memory),
    _subjects(memory),
    _index(memory),
    _filter_length(round_up_power_of_2((size_t)most / 4 + 64)),
    _filter(memory.allocate_zeroed<uintptr_t>(_filter_length)),
    _missing(0) {}

  ~Subjects() { _memory.free(_filter, _filter_length * sizeof(uintptr_t)); }

  void add(size_t word, uint32_t index) {
    filter_word(hash_of(word)) |= filter_bit(hash_of(word));
    _missing += _index.add(hash_of(word), _subjects, Subject{word, index, Index::none}) != Index::none;
  }

  bool has(size_t word) const { return find(word) != Index::none; }

  // Does nothing unless the object is a subject.
  void note(size_t word, uint32_t node) {
    const uint32_t id = find(word);
    if (id != Index::none) {
      _subjects[id].node = node;
      _missing--;
    }
  }

  bool are_all_found() const { return _missing == 0; }

  template <typename F>
  void for_each_found(F f) const {
    _subjects.for_each([&](Subject& subject) {
      if (subject.node != Index::none) {
        f(subject);
      }
    });
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSUBJECTS_HPP
