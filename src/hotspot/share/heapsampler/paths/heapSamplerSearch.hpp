// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSEARCH_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSEARCH_HPP

#include "heapsampler/paths/heapSamplerRound.hpp"

namespace heapsampler {

// A search of the heap at a safepoint, which counts each object that it reaches under one path. It loads references
// only in ways that keep nothing alive. Roots says where it starts from.
//
// It is breadth first, which gives shortest paths. If a level would take too much memory, the rest of the level before
// is set aside until all that the new one leads to is done. Its choices depend on how the objects refer to each
// other, never on their addresses, the size of the heap, or the number of workers.
class Search : public StackObj, private Ledger::Waiters {
public:
  enum class End { complete, time_limit, memory_limit };

private:
  const jlong _deadline;
  Memory& _memory;
  Marks& _marks;
  const LastingLoaders _lasting_loaders;
  Crew _crew;
  Ledger _ledger;
  Round _round;

  WaitingQueue::Pool _pool;
  Level* _current; // on top of those that were set aside
  Level* _next;
  // These are followed only when all stronger ways are exhausted.
  WaitingQueue _chunks;
  WaitingQueue _soft_referents;
  WaitingQueue _finalizable_referents;

  bool _is_over;
  End _end;
  bool _is_depth_first;
  bool _are_shortest;
  size_t _objects;
  size_t _work_since_check;
  size_t _peak_bytes;

  Level* new_level();
  void end_search(End end);
  void note_work(size_t amount);
  void for_each_waiting(void (*f)(Waiting& waiting, Pruning& pruning), Pruning& pruning) override;

  void postpone(oop object, const Klass* klass, uint32_t node);
  inline const Ledger::Arrival& enter(Waiting waiting, oop object, Klass* klass, uint32_t& node);
  void look_into_one_by_one();
  void look_into_many();
  bool choose_level();
  bool is_wide() const;
  void advance(bool takes_wide_levels);

public:
  // With `subjects`, it ends when it has found them all.
  Search(Memory& memory, Marks& marks, Subjects* subjects, jlong deadline_nanos);
  ~Search();

  // False if there was no memory to begin, and then only end() may be called.
  bool has_begun() const { return _next != nullptr; }
  bool is_over() const { return _is_over; }

  const LastingLoaders& lasting_loaders() const { return _lasting_loaders; }
  Ledger& ledger() { return _ledger; }

  // Calls link_of_root() only if the object is new.
  template <typename F>
  void reach_root(oop object, F link_of_root) {
    if (object != nullptr && !_is_over && _marks.mark(_marks.word_of(object))) {
      _next->objects.push({_marks.word_of(object), _ledger.root_move(link_of_root())});
    }
    note_work(1);
  }

  // Whether so many roots wait that they should be exhausted before more are given.
  bool is_crowded() const;
  // Visits all that the roots given so far lead to.
  void exhaust();

  // Null if no stack chunk has been met whose frames have yet to be given as roots.
  oop take_stack_chunk();
  // Goes on through soft references, or if there are none through finalizers. False if there are neither.
  bool reach_referents();

  End end() const { return _end; }
  bool are_shortest() const { return _are_shortest; }
  size_t objects() const { return _objects; }
  size_t peak_bytes() const { return _peak_bytes + _marks.mapped_bytes(); }
  uint workers() const { return _crew.size(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSEARCH_HPP
