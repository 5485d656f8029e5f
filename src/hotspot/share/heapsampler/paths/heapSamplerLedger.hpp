// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLEDGER_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLEDGER_HPP

#include "heapsampler/paths/heapSamplerLastingLoaders.hpp"
#include "heapsampler/paths/heapSamplerLevel.hpp"
#include "heapsampler/paths/heapSamplerPathTree.hpp"
#include "heapsampler/paths/heapSamplerSubjects.hpp"
#include "oops/oopsHierarchy.hpp"

namespace heapsampler {

class Pruning;

// Enters the objects that a search looks into in its PathTree, and keeps that tree small.
//
// Most objects are reached as one of the last few were, so each worker remembers its recent answers, and adds up
// there. Workers only ever use Access::find. What that cannot settle is left to the leader, who goes through it in
// order. So the tree grows in the same way whatever the number of workers.
class Ledger : public StackObj {
public:
  using Access = PathTree::Access;

  // Objects of one class at the end of one move.
  struct Arrival {
    static const int most_fields = 8;
    static const int most_references = MAX2(most_fields, Level::widest_narrow_array); // of a plain object, unless it is a wide array

    struct Field {
      int offset;
      uint32_t move; // PathTree::no_move until it is known
    };

    const Klass* klass;
    uint32_t move;
    PathTree::Place place;
    bool is_ordinary; // needs nothing but count()
    bool holds_class; // the class may have no other holder
    bool is_plain;    // ordinary, and holds nothing but what is in `fields`, where one stands for all of an array's elements
    uint8_t field_count;
    uint64_t objects;
    uint64_t words;
    Field fields[most_fields];

    void count(size_t object_words) {
      objects++;
      words += object_words;
    }
  };

  // What the search holds, and a pruning must renumber.
  class Waiters {
  public:
    virtual void for_each_waiting(void (*f)(Waiting& waiting, Pruning& pruning), Pruning& pruning) = 0;
  };

private:
  struct Step {
    const Klass* klass;
    int offset;
    uint32_t from;
    uint32_t move;
  };

  static const int recent_bits = 10;

  struct Recent {
    Arrival arrivals[1 << recent_bits];
    Step steps[1 << recent_bits];
  };

  struct ThreadLocalKey {
    uintptr_t address;
    uint32_t link;
  };

  Memory& _memory;
  const LastingLoaders& _lasting_loaders;
  Subjects* const _subjects;
  const uint _worker_count;
  Recent* const _recent; // by worker
  Links _links;
  PathTree* _tree;
  size_t _records_after_pruning;
  Blocks<ThreadLocalKey> _thread_local_keys;
  Index _thread_local_index;

  static size_t slot_of(const Klass* klass, uint64_t rest) { return (p2i(klass) ^ rest << 32) * Hash::golden_ratio >> (64 - recent_bits); }
  Step& step_for(uint worker, uint32_t from, const Klass* klass, int offset) const {
    return _recent[worker].steps[slot_of(klass, from ^ (uint32_t)offset << 20)];
  }
  void flush(Arrival& arrival);
  Arrival* look_up(Arrival& arrival, uint32_t move, const Klass* klass, Access access);
  uint32_t look_up(uint32_t from, const Klass* klass, int offset, Access access);
  uint32_t name_thread_local(oop entry, uint32_t node);

public:
  // `subjects` may be null. If this leaves `memory` short, nothing may be called.
  Ledger(Memory& memory, const LastingLoaders& lasting_loaders, Subjects* subjects, uint worker_count);
  ~Ledger();

  Links& links() { return _links; }
  Subjects* subjects() const { return _subjects; }
  bool is_subject(size_t word) const { return _subjects != nullptr && _subjects->has(word); }
  bool holds_class(const Klass* klass) const;

  // Null unless the worker has had the answer lately.
  Arrival* recent_arrival(uint worker, uint32_t move, const Klass* klass) const {
    Arrival& arrival = _recent[worker].arrivals[slot_of(klass, move)];
    return arrival.klass == klass && arrival.move == move ? &arrival : nullptr;
  }

  // With Access::find, these give null and PathTree::no_move if it is for the leader.
  Arrival* arrival(uint worker, uint32_t move, const Klass* klass, Access access) {
    Arrival* const recent = recent_arrival(worker, move, klass);
    return recent != nullptr ? recent : look_up(_recent[worker].arrivals[slot_of(klass, move)], move, klass, access);
  }

  uint32_t move(uint worker, uint32_t from, const Klass* klass, int offset, Access access) {
    uint32_t move = recent_move(worker, from, klass, offset);
    if (move == PathTree::no_move && (move = look_up(from, klass, offset, access)) != PathTree::no_move) {
      step_for(worker, from, klass, offset) = {klass, offset, from, move};
    }
    return move;
  }

  // The same if the worker has had the answer lately.
  uint32_t recent_move(uint worker, uint32_t from, const Klass* klass, int offset) const {
    const Step& step = step_for(worker, from, klass, offset);
    return step.klass == klass && step.offset == offset && step.from == from ? step.move : uint32_t{PathTree::no_move};
  }

  // The rest is for the leader, while the workers wait. It then uses the recent answers of worker 0.

  uint32_t root_move(uint32_t link) { return _tree->move_for(Index::none, link, Access::add); }
  // Names the threads' entries for this key after the static field that holds it.
  void note_thread_local(oop key, const Klass* holder, const Symbol* field);
  // For an object that is not ordinary. Returns the node from which its references lead on.
  uint32_t enter_specially(oop object, const PathTree::Place& place);

  bool is_overgrown(size_t objects_so_far) const;
  void prune(Waiters& waiters);

  // With all that has been entered so far.
  const PathTree& tree();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLEDGER_HPP
