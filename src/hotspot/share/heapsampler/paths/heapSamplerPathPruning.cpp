// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPathPruning.hpp"

namespace heapsampler {

static const uint32_t none = Index::none;

PathTree::Pruning::Pruning(PathTree& tree) :
  _tree(tree),
  _count(tree._nodes.length()),
  _memory(Memory::transient),
  _branches(_memory.allocate_zeroed<Branch>(_count + 1)) {}

PathTree::Pruning::~Pruning() {
  _memory.free(_branches, (_count + 1) * sizeof(Branch));
}

// A node always comes after its parent, so going backwards completes the children first.
void PathTree::Pruning::measure() {
  for (uint32_t node = 0; node <= _count; node++) {
    _branches[node].first_child = none;
  }
  for (uint32_t node = _count; node-- > 0;) {
    Branch& branch = _branches[node];
    if (branch.size > 0) {
      Branch& parent = _branches[MIN2(_tree._nodes[node].parent, _count)];
      parent.size = MAX2(parent.size, 1u) + branch.size;
      branch.next_sibling = parent.first_child;
      parent.first_child = node;
    }
  }
}

// Limits all the children to one size, the largest with which they fit.
void PathTree::Pruning::divide(uint32_t room, uint32_t first_child) {
  auto fits = [&](uint32_t limit) {
    uint64_t total = 0;
    for (uint32_t child = first_child; child != none; child = _branches[child].next_sibling) {
      total += MIN2(_branches[child].size, limit);
    }
    return total <= room;
  };
  if (fits(UINT32_MAX)) {
    return;
  }
  uint32_t limit = 0;
  for (uint32_t bit = cut; bit > 0; bit /= 2) {
    limit += bit <= room && fits(limit + bit) ? bit : 0;
  }
  for (uint32_t child = first_child; child != none; child = _branches[child].next_sibling) {
    _branches[child].size = MIN2(_branches[child].size, limit);
  }
}

// Going forwards, each node knows its room before it is met. Roots always stay.
void PathTree::Pruning::compact_nodes() {
  divide(_count / 2, _branches[_count].first_child);
  uint32_t kept = 0;
  for (uint32_t node = 0; node < _count; node++) {
    Branch& branch = _branches[node];
    const Node old = _tree._nodes[node];
    const uint32_t parent = old.parent == none ? none : _branches[old.parent].new_node;
    divide(MAX2(branch.size, 1u) - 1, branch.first_child);
    if (branch.size > 0 || parent == none) {
      _tree._nodes[branch.new_node = kept++] = {parent, old.link, none, old.length, old.objects, old.objects_by_run};
    } else {
      branch.new_node = parent | cut;
    }
  }
  _tree._nodes.truncate(kept);
  _tree._root_nodes.for_each([&](uint32_t& node) { node = renumber(node); });
}

// Keeps the runs of the remaining nodes, and the moves to their children. Any other can be worked out again.
void PathTree::Pruning::compact_moves() {
  _tree._move_index.clear();
  uint32_t id = 0;
  _tree._moves.retain([&](Move& move) {
    const bool leads_to_child = move.to != none && move.to > move.from && (renumber(move.to) & cut) == 0;
    move.to = leads_to_child ? renumber(move.to) : none;
    move.from = renumber(move.from);
    if ((move.from & cut) != 0 || !(leads_to_child || move.is_run)) {
      return false;
    }
    if (move.is_run) {
      move.next_run = _tree._nodes[move.from].first_run;
      _tree._nodes[move.from].first_run = id;
    }
    _tree._move_index.insert(hash_of_move(move.from, move.link), id++);
    return true;
  });
  _tree._moves.truncate(id);
}

void PathTree::Pruning::prune() {
  const uint32_t moves = _tree._moves.length();
  measure();
  compact_nodes();
  compact_moves();
  memset(_tree._recent, 0, recent_count * sizeof(Recent));
  _tree._moves_before_pruning = _tree._moves.length() + moves / 8;
}

} // namespace heapsampler
