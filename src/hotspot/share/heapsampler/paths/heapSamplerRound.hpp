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
// The objects are divided into slices, and the heap's stripes (see Marks) into about as many parts as there are workers.
// The workers wait for each other between three steps:
//
//   read    by slice  Count each object, and list its references.
//   mark    by part   Go through all slices in order. The first reference to an object wins, and marks it.
//   append  by slice  Write the winners to the next level, at a place that is known from the counts.
//
// No step needs a lock or an atomic operation for an object, and each knows far ahead which memory it will touch.
class Round : public StackObj {
public:
  static const uint max_slices = Crew::max_tasks;
  static const uint slice_length = 512;
  static const size_t max_objects = max_slices * slice_length;

private:
  // An object that is being looked into.
  struct Visit {
    const Klass* klass;
    uint32_t node;
  };

  // Where a reference lies. It is read only if the reference wins, and its move was not known at once.
  struct Origin {
    uint32_t visit;
    int offset;
  };

  // About so many loads from memory can be under way at once.
  static const uint lookahead = 48;

  static const uint group_size = 64;
  static const uint most_part_bits = 5;
  static_assert(1 << most_part_bits == Crew::max_size, "a part for each worker");

  struct Slice {
    Waiting objects[slice_length + lookahead]; // with the first of the next slice
    Visit visits[slice_length];
    uint16_t left_to_leader[slice_length];
    uint left_count;

    // In a round of wide arrays, where its elements begin.
    uint32_t first_array;
    int first_element;

    uint length; // in objects or elements

    // The references, in order, in one block of memory.
    Waiting* targets;
    Origin* origins;
    uint64_t* bits; // see part_bit() and wins()
    size_t count;
    size_t capacity;
    size_t without_move;
    const Klass* last_held_class;

    size_t winners_in_part[Crew::max_size];
    size_t winners;
    size_t place; // in the next level

    // These have a bit for each reference, in groups of 64. The first is one bit of the number of its target's part.
    // The second is set if the target is in that part, and this reference marked it.
    uint64_t* part_bit(uint bit) const { return bits + bit * (capacity / group_size); }
    uint64_t* wins(uint part) const { return part_bit(most_part_bits + part); }
    size_t groups() const { return (count + group_size - 1) / group_size; }
  };

  Memory& _memory;
  Marks& _marks;
  Ledger& _ledger;
  Crew& _crew;
  Slice* const _slices;
  uint _slice_count;
  uint _part_count; // a power of two

  oop object_of(Waiting waiting) const { return cast_to_oop(_marks.address_of(waiting.word())); }

  bool grow(Slice& slice, size_t more);
  bool make_room(Slice& slice, size_t more) { return slice.count + more <= slice.capacity || grow(slice, more); }
  static size_t bytes_for(size_t capacity);
  void free_references(Slice& slice);
  template <typename F> void read_slices(F read);
  void read_object(Slice& slice, uint visit, uint worker);
  template <typename Loader> void read_objects(Slice& slice, uint worker, Loader load);
  void read_elements(Slice& slice, const Level& level);
  void note_parts(Slice& slice);
  inline uint64_t in_part(const Slice& slice, size_t group, uint part) const;
  void mark(uint part);
  inline uint32_t move_of(const Slice& slice, Origin origin, uint worker, Ledger::Access access);
  void keep_winners(Slice& slice, uint worker);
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
