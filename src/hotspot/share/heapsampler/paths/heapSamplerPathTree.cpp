// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPathTree.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "oops/klass.hpp"

namespace heapsampler {

static const uint32_t none = Index::none;

PathTree::PathTree(Memory& memory, Links& links) :
  _memory(memory), _links(links), _nodes(memory), _moves(memory), _tallies(memory), _move_index(memory), _tally_index(memory) {
  _nodes.append({none, Links::other_roots, none, 0, 0, 0});
  _move_index.add(Hash::of(none, Links::other_roots), _moves, Move{none, Links::other_roots, 0, not_a_run});
  _tallies.append({nullptr, 0, {}});
}

uint32_t PathTree::move_for(uint32_t from, uint32_t link, Access access) {
  // Nothing leads out of a cut.
  if (from != none && is_cut(from)) {
    return move_for(_nodes[from].parent, Links::cut_link, access);
  }
  const uint64_t hash = Hash::of(from, link);
  uint32_t id = _move_index.find(hash, [&](uint32_t other) { return _moves[other].from == from && _moves[other].link == link; });
  if (id != none || access == Access::find) {
    return id;
  }
  if (_moves.length() == no_move || (id = _move_index.add(hash, _moves, Move{from, link, none, not_a_run})) == none) {
    _memory.set_ran_short();
    return 0;
  }
  return id;
}

// If the link would make the path end in the same sequence twice, the node after the first time.
uint32_t PathTree::end_of_first_round(uint32_t from, uint32_t link) const {
  uint32_t links[2 * longest_repeat] = {link}; // last first
  uint32_t nodes[2 * longest_repeat] = {};
  uint count = 1;
  for (uint32_t node = from; count < ARRAY_SIZE(links) && _nodes[node].length > 0; node = _nodes[node].parent, count++) {
    links[count] = _nodes[node].link;
    nodes[count] = node;
  }
  for (uint length = 1; 2 * length <= count; length++) {
    if (links[0] == links[length] && memcmp(links, links + length, length * sizeof(uint32_t)) == 0) {
      return nodes[length];
    }
  }
  return none;
}

// Where the move leads if it is not a run.
uint32_t PathTree::destination(uint32_t id) {
  Move& move = _moves[id];
  if (move.to == none && move.from != none) {
    move.to = end_of_first_round(move.from, move.link);
  }
  if (move.to == none) {
    const uint32_t length = move.from == none ? 0 : _nodes[move.from].length + 1;
    if (length > max_length && move.link != Links::cut_link) {
      move.to = destination(move_for(move.from, Links::cut_link, Access::add));
    } else {
      move.to = _nodes.append({move.from, move.link, none, length, 0, 0}) ? _nodes.length() - 1 : 0;
    }
  }
  return move.to;
}

void PathTree::note_run(uint32_t id) {
  Move& move = _moves[id];
  if (move.next_run == not_a_run && move.from != none) {
    move.next_run = _nodes[move.from].first_run;
    _nodes[move.from].first_run = id;
  }
}

uint32_t PathTree::tally_for(uint32_t node, const Klass* klass, Access access) {
  const uint64_t hash = Hash::of(node, p2i(klass->name()));
  uint32_t id = _tally_index.find(hash, [&](uint32_t other) {
    const Tally& tally = _tallies[other];
    return tally.node == node && tally.klass->name() == klass->name();
  });
  if (id == none && access == Access::add && (id = _tally_index.add(hash, _tallies, Tally{klass, node, {}})) == none) {
    return 0;
  }
  return id;
}

PathTree::Place PathTree::place_for(uint32_t id, const Klass* klass, Access access) {
  const Move& move = _moves[id];
  const bool is_run = _links[move.link].is_run_to(klass);
  if (is_run ? move.next_run == not_a_run : move.to == none) {
    if (access == Access::find) {
      return {none, none, is_run};
    } else if (is_run) {
      note_run(id);
    } else {
      destination(id);
    }
  }
  const uint32_t node = is_run ? move.from : move.to;
  return {node, tally_for(node, klass, access), node == move.from};
}

// The sums are read only after the workers have been waited for, so they need no order.
void PathTree::count(const Place& place, const Amount& amount) {
  auto add = [](uint64_t& sum, uint64_t value) {
    if (value != 0) {
      Atomic::add(&sum, value, memory_order_relaxed);
    }
  };
  Amount& total = _tallies[place.tally].amount;
  add(total.objects, amount.objects);
  add(total.bytes, amount.bytes);
  add(total.native_bytes, amount.native_bytes);
  add(place.is_by_run ? _nodes[place.node].objects_by_run : _nodes[place.node].objects, amount.objects);
}

uint32_t PathTree::pass_through(uint32_t move) {
  const uint32_t node = destination(move);
  _nodes[node].objects++;
  return node;
}

} // namespace heapsampler
