// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSELECTION_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSELECTION_HPP

#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "memory/allocation.hpp"

namespace heapsampler {

// Chooses which nodes of a forest to keep, when there is no room for all. A node stays only with all its ancestors.
//
// In a cross-linked graph nearly every object has a path of its own, so one such graph could take all the room.
// Therefore each node divides its room among its children: small branches stay whole, and the large ones get equal
// shares of what is left. The heaviest nodes stay besides, so that no crowd of siblings hides a large holder.
class Selection : public StackObj {
  struct Branch {
    uint64_t weight;       // with all beneath it, once they have been added up
    uint32_t parent;
    uint32_t size;         // the nodes from here on that lead to a wanted one; later, how many of them may stay
    uint32_t first_child;  // among those
    uint32_t next_sibling;
  };

  Memory& _memory;
  const uint32_t _count;
  Branch* const _branches; // the last is a parent to all roots
  uint64_t _weight_that_stays;

  void measure(uint64_t least_weight);
  void divide(uint32_t room, uint32_t first_child);
  uint64_t weight_of_heaviest(uint32_t most) const;

public:
  // Parents have lower ids than their children, and parent_of(node) is Index::none for a root.
  template <typename F>
  Selection(Memory& memory, uint32_t count, F parent_of) :
    _memory(memory), _count(count), _branches(memory.allocate_zeroed<Branch>(count + 1)), _weight_that_stays(UINT64_MAX) {
    for (uint32_t node = 0; node < count && is_possible(); node++) {
      _branches[node].parent = MIN2(parent_of(node), count);
    }
  }

  ~Selection() { _memory.free(_branches, (_count + 1) * sizeof(Branch)); }

  // False if there is no memory, and then nothing else may be called.
  bool is_possible() const { return _branches != nullptr; }

  void add_weight(uint32_t node, uint64_t weight) { _branches[node].weight += weight; }
  // However little it weighs.
  void want(uint32_t node) { _branches[node].size = 1; }

  // Keeps the wanted nodes and those of at least this weight if they fit the room, and else half as many again at most.
  void choose(uint64_t least_weight, uint32_t room);

  // These are for after the choice.
  bool is_kept(uint32_t node) const { return _branches[node].size > 0 || _branches[node].weight >= _weight_that_stays; }
  uint64_t weight(uint32_t node) const { return _branches[node].weight; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSELECTION_HPP
