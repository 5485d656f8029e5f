// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERROUND_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERROUND_HPP

#include "heapsampler/paths/heapSamplerCrew.hpp"
#include "heapsampler/paths/heapSamplerLedger.hpp"
#include "heapsampler/paths/heapSamplerLevel.hpp"
#include "heapsampler/paths/heapSamplerMarks.hpp"

namespace heapsampler {

// Looks into many waiting objects at once, on all workers, with the result that one thread would get by taking them
// in order. So where several references lead to one object, the same one wins whatever the number of workers.
//
// The objects are divided into slices, and the heap's stripes (see Marks) into as many parts as there are workers.
// The workers wait for each other between three steps:
//
//   read    by slice  Count each object, and list its references, both in order and by part.
//   mark    by part   Go through all slices in order. The first reference to an object marks it; others are struck out.
//   append  by slice  Write what is left to the next level, at a place that is known from the counts.
//
// No step needs a lock or an atomic operation for an object, and each knows far ahead which memory it will touch.
class Round : public StackObj {
public:
  static const uint max_slices = 128;
  static const uint slice_length = 512;
  static const size_t max_objects = max_slices * slice_length;

private:
  // An object that is being looked into.
  struct Visit {
    const Klass* klass;
    uint32_t node;
  };

  // A reference.
  struct Edge {
    size_t word;    // of its target
    uint32_t visit; // or else, with the offset known_move, the move itself
    int offset;
  };

  static const int known_move = min_jint;
  static const size_t struck_out = SIZE_MAX;

  struct Slice {
    Waiting objects[slice_length];
    Visit visits[slice_length];
    uint16_t left_to_leader[slice_length];
    uint left_count; // of visits at first, and later of edges

    // In a round of wide arrays, where its elements begin.
    uint32_t first_array;
    int first_element;

    uint length; // in objects or elements
    Edge* edges;
    size_t* words; // the same, sorted by part
    size_t edge_count;
    size_t edge_capacity;
    size_t part_starts[Crew::max_size + 1];
    size_t marked[Crew::max_size]; // by part
    size_t place; // in the next level
  };

  Memory& _memory;
  Marks& _marks;
  Ledger& _ledger;
  Crew& _crew;
  Slice* const _slices;
  uint _slice_count;
  uint _part_count;

  uint part_of(size_t word) const { return (uint)((Marks::stripe_of(word) * Hash::golden_ratio >> 32) * _part_count >> 32); }
  oop object_of(Waiting waiting) const { return cast_to_oop(_marks.address_of(waiting.word())); }

  bool grow(Slice& slice);
  void free_edges(Slice& slice);
  inline void add_edge(Slice& slice, oop target, uint32_t visit, int offset);
  template <typename F> void read_slices(F read);
  void sort_by_part(Slice& slice);
  void read_objects(Slice& slice, uint worker);
  void read_elements(Slice& slice, const Level& level);
  void mark(uint part);
  inline uint32_t move_of(const Slice& slice, const Edge& edge, uint worker, Ledger::Access access);
  void append(Slice& slice, WaitingQueue& next, uint worker);

public:
  // If this leaves `memory` short, nothing may be called.
  Round(Memory& memory, Marks& marks, Ledger& ledger, Crew& crew);
  ~Round();

  // A round begins with one of these, which take their objects or elements off the level, and say how many they were.
  size_t read_objects(Level& level);
  size_t read_wide_arrays(Level& level);

  // Calls enter(waiting), in order, for each object that the workers could not count. It must return the object's node.
  template <typename F>
  void enter_the_rest(F enter) {
    for (Slice* slice = _slices; slice < _slices + _slice_count; slice++) {
      for (uint i = 0; i < slice->left_count; i++) {
        Prefetch::read(_marks.address_of(slice->objects[slice->left_to_leader[MIN2(i + 8, slice->left_count - 1)]].word()), 0);
        const uint visit = slice->left_to_leader[i];
        slice->visits[visit].node = enter(slice->objects[visit]);
      }
    }
  }

  // Ends the round.
  void reach(WaitingQueue& next);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERROUND_HPP
