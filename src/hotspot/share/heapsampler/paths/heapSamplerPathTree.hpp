// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTREE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTREE_HPP

#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"

class Klass;
class Symbol;

namespace heapsampler {

// The distinct paths that a search has met. A search notes for each waiting object only the
// node of its path, so its memory grows with the variety of the heap and not with its size.
//
// A node is a path without its runs. A link to another object of the class that declares it,
// as in a list or a tree, is a run: it leads to no new node, and is noted at the node where it
// was seen. A sequence of links that repeats itself leads back to the node of its first round.
// So all the entries of one structure have one path, however deep they lie.
class PathTree {
public:
  // With this bit, a node stands for itself followed by links for which there was no room.
  static const uint32_t cut = 1 << 22;
  static const int node_bits = 23;

  // Links that are not fields, given in place of an offset.
  enum Pseudo : int { array_element = -1, soft_reference = -2, finalizer = -3, class_of = -4, loader_data = -5 };
  // The step into a thread's entry for the ThreadLocal that this root holds.
  int thread_local_of(uint32_t root) const { return first_thread_local - (int)_nodes[root].link; }

  class Pruning;

  // A path for people: its elements joined by arrows, and as many numbers of objects joined by spaces.
  struct Description {
    Buffer& text;
    Buffer& objects;
  };

private:
  struct Link {
    const Klass* holder;  // for a field, the class that declares it
    const Symbol* field;  // null unless it is one
    const Symbol* twin;   // a second field that counts as the same link, or null
    int offset;
    bool is_static;
  };

  struct Node {
    uint32_t parent;    // Index::none in a root
    uint32_t link;      // in a root, its text
    uint32_t first_run; // in _moves
    uint32_t length;
    uint32_t objects;        // that came here by the link
    uint32_t objects_by_run; // that came from one of those, by any number of runs
  };

  // Where a link leads from a node.
  struct Move {
    uint32_t from;
    uint32_t link;
    uint32_t to;       // Index::none until needed
    uint32_t next_run;
    bool is_run;
  };

  // In front of the indexes, since most objects are reached as the one before was.
  struct Recent {
    const Klass* klass;
    const Klass* target;
    int offset;
    uint32_t from;
    uint32_t to;
  };

  static const int first_thread_local = loader_data - 1;
  static const uint recent_count = 1024;
  static const uint max_length = 48;
  static const uint longest_repeat = 8;

  Memory _memory;
  const size_t _max_bytes;
  Strings _root_texts;
  Blocks<uint32_t> _root_nodes;
  Blocks<Link> _links;
  Blocks<Node> _nodes;
  Blocks<Move> _moves;
  Index _link_index;
  Index _move_index;
  Recent* const _recent;
  uint32_t _moves_before_pruning; // so that pruning takes a bounded share of the time

  static Link resolve(const Klass* klass, int offset, bool is_static);
  static Link join_list_ends(const Link& link, const Symbol* type);
  static uint64_t hash_of_move(uint32_t from, uint32_t link) { return Hash::of(from, link); }
  uint32_t link_id(const Klass* klass, int offset);
  uint32_t end_of_first_round(uint32_t from, uint32_t link) const;
  uint32_t follow_slowly(uint32_t from, const Klass* klass, int offset, const Klass* target);
  void append_link(Buffer& out, const Link& link) const;
  void append_runs(const Description& out, const Node& node, const Klass* next, uint32_t next_link) const;

public:
  explicit PathTree(size_t max_bytes);
  ~PathTree();

  bool is_usable() const { return _recent != nullptr; }
  size_t bytes() const;

  // Whether it is time for a Pruning. Until that, the tree can still grow by a third.
  bool is_overgrown() const {
    return _moves.length() >= _moves_before_pruning && (bytes() > _max_bytes / 4 * 3 || _nodes.length() > cut / 4 * 3);
  }

  // Index::none if there is no memory.
  uint32_t root(const Buffer& text);

  // Marks the offset of a static field of `klass`, in its mirror.
  static int static_offset(int offset) { return offset | 1 << 30; }

  // The path that goes on from a `klass` object, through this offset, to a `target` object.
  // The target matters only for a field.
  uint32_t follow(uint32_t from, const Klass* klass, int offset, const Klass* target) {
    Recent& recent = _recent[Hash::add(p2i(klass) + p2i(target) * 3, (uint64_t)from << 16 ^ (uint32_t)offset) % recent_count];
    if (recent.klass != klass || recent.target != target || recent.offset != offset || recent.from != from) {
      recent = {klass, target, offset, from, follow_slowly(from, klass, offset, target)};
    }
    return recent.to;
  }

  // The numbers show readers where along a path the objects multiply.
  void count_object(uint32_t node, bool is_by_run) {
    if ((node & cut) == 0) {
      uint32_t& count = is_by_run ? _nodes[node].objects_by_run : _nodes[node].objects;
      count += count != UINT32_MAX;
    }
  }

  // The path to an object of this class.
  void describe(uint32_t node, const Klass* klass, const Description& out) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTREE_HPP
