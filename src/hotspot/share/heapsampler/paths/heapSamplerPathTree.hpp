// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTREE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTREE_HPP

#include "heapsampler/paths/heapSamplerLinks.hpp"
#include "memory/allocation.hpp"

namespace heapsampler {

// What some objects add up to.
struct Amount {
  uint64_t objects;
  uint64_t bytes;
  uint64_t native_bytes; // that they own outside the heap

  uint64_t weight() const { return bytes + native_bytes; }

  void add(const Amount& other) {
    objects += other.objects;
    bytes += other.bytes;
    native_bytes += other.native_bytes;
  }
};

// The distinct paths that a search has met, and how much of each class lies at each. Its size follows the variety of
// the heap, not the number of objects.
//
// A node is a path without its runs. A link to another object of the class that declares it, as in a list or a tree,
// is a run: it leads to no new node, and is noted at the node where it was seen. A sequence of links that repeats itself
// leads back to the node of its first round. So all the entries of one structure have one path, however deep they lie.
//
// A move is a node and a link from it. Which node it leads to depends on the class of the object at its end, which the
// search reads only when that object's turn comes. So a waiting object is noted with its move.
//
// Several threads may find and count at once, while none adds. A lack of memory gives the id 0, which is a root
// with a tally of no class.
class PathTree : public CHeapObj<mtServiceability> {
  friend class Pruning;

public:
  static const int move_bits = 23;
  static const uint32_t no_move = (1 << move_bits) - 1;
  static const uint max_length = 48;

  enum class Access { find, add };

  struct Node {
    uint32_t parent;         // Index::none in a root; otherwise lower than the node's own id
    uint32_t link;
    uint32_t first_run;      // a move
    uint32_t length;
    uint64_t objects;        // that came here by the link
    uint64_t objects_by_run; // that came from one of those, by any number of runs
  };

  struct Move {
    uint32_t from;     // Index::none for a root
    uint32_t link;
    uint32_t to;       // unless it is a run; Index::none until needed
    uint32_t next_run; // not_a_run unless it has been one
  };

  // The objects of one class at one node.
  struct Tally {
    const Klass* klass;
    uint32_t node;
    Amount amount;
  };

  // Where an object belongs.
  struct Place {
    uint32_t node;
    uint32_t tally;
    bool is_by_run;
  };

private:
  static const uint32_t not_a_run = Index::none - 1;
  static const uint longest_repeat = 8;

  Memory& _memory;
  Links& _links;
  Blocks<Node> _nodes;
  Blocks<Move> _moves;
  Blocks<Tally> _tallies;
  Index _move_index;
  Index _tally_index;

  uint32_t end_of_first_round(uint32_t from, uint32_t link) const;
  uint32_t destination(uint32_t move);
  void note_run(uint32_t move);
  uint32_t tally_for(uint32_t node, const Klass* klass, Access access);

public:
  PathTree(Memory& memory, Links& links);

  // With Access::find, these give Index::none, in the Place's tally, if the answer needs a change to the tree.
  uint32_t move_for(uint32_t from, uint32_t link, Access access);
  Place place_for(uint32_t move, const Klass* klass, Access access);

  void count(const Place& place, const Amount& amount);
  // Counts an object at the end of this move, though its bytes count elsewhere. Gives the node there.
  uint32_t pass_through(uint32_t move);

  Links& links() const { return _links; }
  const Blocks<Node>& nodes() const { return _nodes; }
  const Blocks<Move>& moves() const { return _moves; }
  const Blocks<Tally>& tallies() const { return _tallies; }
  bool is_cut(uint32_t node) const { return _nodes[node].link == Links::cut_link; }
  size_t record_count() const { return (size_t)_nodes.length() + _moves.length() + _tallies.length(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTREE_HPP
