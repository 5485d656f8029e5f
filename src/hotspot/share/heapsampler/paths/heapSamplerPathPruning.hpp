// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHPRUNING_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHPRUNING_HPP

#include "heapsampler/paths/heapSamplerPathTree.hpp"

namespace heapsampler {

// Halves a PathTree that is running out of memory, at the expense of whatever has used it up.
//
// In a cross-linked graph nearly every object has a path of its own, so such a graph would fill the tree
// and leave no room for the holders that the search comes to later. Pruning first drops the nodes that
// lead to nothing in use. If the rest is still too much, each node divides its room among its children:
// small branches stay whole, and the large ones get equal shares of what is left. A path that ran
// through a removed node is cut where it leaves the tree.
//
// Call note_use() for each node that the search holds, then prune(), then renumber() for each of them.
class PathTree::Pruning : public StackObj {
  struct Branch {
    uint32_t size;         // the nodes from here on that lead to one in use; later, how many of them may stay
    uint32_t first_child;  // among those
    uint32_t next_sibling;
    uint32_t new_node;     // with the bit `cut` if this one is removed
  };

  PathTree& _tree;
  const uint32_t _count;
  Memory _memory;
  Branch* const _branches; // by node; the last is a parent to all roots

  void measure();
  void divide(uint32_t room, uint32_t first_child);
  void compact_nodes();
  void compact_moves();

public:
  explicit Pruning(PathTree& tree);
  ~Pruning();

  // False if there is no memory.
  bool is_possible() const { return _branches != nullptr; }

  void note_use(uint32_t node) { _branches[node & ~cut].size = 1; }
  void prune();
  uint32_t renumber(uint32_t node) const { return _branches[node & ~cut].new_node | (node & cut); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHPRUNING_HPP
