// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPruning.hpp"

namespace heapsampler {

using Access = PathTree::Access;

static const uint32_t none = Index::none;

// More objects may come to a path that has been left out, and it then begins again from nothing.
// So this is far below what a census shows.
static const uint64_t least_weight = 2 * K;

Pruning::Pruning(Memory& memory, const PathTree& old, PathTree& empty) :
  _old(old),
  _new(empty),
  _memory(memory),
  _selection(memory, old.nodes().length(), [&](uint32_t node) { return old.nodes()[node].parent; }),
  _new_nodes(memory.allocate_zeroed<uint32_t>(old.nodes().length())),
  _new_moves(memory.allocate_zeroed<uint32_t>(old.moves().length())) {}

Pruning::~Pruning() {
  _memory.free(_new_nodes, _old.nodes().length() * sizeof(uint32_t));
  _memory.free(_new_moves, _old.moves().length() * sizeof(uint32_t));
}

void Pruning::await_move(uint32_t id) {
  const PathTree::Move& move = _old.moves()[id];
  const uint32_t deepest = move.to != none && _old.nodes()[move.to].parent == move.from ? move.to : move.from;
  if (deepest != none) {
    await_node(deepest);
  }
}

uint32_t Pruning::new_move(uint32_t id) {
  if (_new_moves[id] == 0) {
    const PathTree::Move& move = _old.moves()[id];
    _new_moves[id] = _new.move_for(move.from == none ? none : new_node(move.from), move.link, Access::add) + 1;
  }
  return _new_moves[id] - 1;
}

void Pruning::copy_nodes() {
  for (uint32_t id = 0; id < _old.nodes().length(); id++) {
    const PathTree::Node& node = _old.nodes()[id];
    const bool stays = node.parent == none || _selection.is_kept(id);
    const uint32_t parent = node.parent == none ? none : new_node(node.parent);
    const uint32_t copy = _new_nodes[id] = _new.destination(_new.move_for(parent, stays ? node.link : Links::cut_link, Access::add));
    if (stays) {
      _new._nodes[copy].objects = node.objects;
      _new._nodes[copy].objects_by_run = node.objects_by_run;
      for (uint32_t run = node.first_run; run != none; run = _old.moves()[run].next_run) {
        _new.note_run(_new.move_for(copy, _old.moves()[run].link, Access::add));
      }
    }
  }
}

void Pruning::prune() {
  uint32_t roots = 0;
  _old.nodes().for_each([&](const PathTree::Node& node) { roots += node.parent == none; });
  _old.tallies().for_each([&](const PathTree::Tally& tally) { _selection.add_weight(tally.node, tally.amount.weight()); });
  _selection.choose(least_weight, roots + (_old.nodes().length() - roots) / 3);
  copy_nodes();
  _old.tallies().for_each([&](const PathTree::Tally& tally) {
    if (tally.klass != nullptr) {
      _new._tallies[_new.tally_for(new_node(tally.node), tally.klass, Access::add)].amount.add(tally.amount);
    }
  });
}

} // namespace heapsampler
