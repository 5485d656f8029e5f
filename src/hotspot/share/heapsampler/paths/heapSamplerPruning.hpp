// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPRUNING_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPRUNING_HPP

#include "heapsampler/paths/heapSamplerPathTree.hpp"
#include "heapsampler/paths/heapSamplerSelection.hpp"

namespace heapsampler {

// Copies a PathTree that has grown too large into a much smaller one, and loses no byte.
//
// It leaves out the light paths that the search is done with, and if that is not enough, what a Selection gives up.
// A path that ran through such a node is cut where it leaves the new tree. Roots always stay.
//
// Call await_move() or await_node() for all that the search holds, then prune(), then new_move() or new_node() for each.
class Pruning : public StackObj {
  const PathTree& _old;
  PathTree& _new;
  Memory& _memory;
  Selection _selection;
  uint32_t* const _new_nodes;
  uint32_t* const _new_moves; // one higher, and 0 until needed

  void copy_nodes();

public:
  Pruning(Memory& memory, const PathTree& old, PathTree& empty);
  ~Pruning();

  // False if there is no memory, and then nothing else may be called.
  bool is_possible() const { return !_memory.ran_short(); }

  void await_node(uint32_t node) { _selection.want(node); }
  void await_move(uint32_t move);
  void prune();
  uint32_t new_node(uint32_t node) const { return _new_nodes[node]; }
  uint32_t new_move(uint32_t move);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPRUNING_HPP
