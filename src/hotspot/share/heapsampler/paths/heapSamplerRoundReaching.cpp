// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerReferences.inline.hpp"
#include "heapsampler/paths/heapSamplerRound.hpp"
#include "utilities/count_trailing_zeros.hpp"
#include "utilities/population_count.hpp"

// The steps of a Round that mark and append.

namespace heapsampler {

using Access = Ledger::Access;

// Sorting the references by part would take three times as long.
void Round::note_parts(Slice& slice) {
  for (uint bit = 0; 1u << bit < _part_count; bit++) {
    for (size_t group = 0; group < slice.groups(); group++) {
      const Waiting* const first = slice.targets + group * group_size;
      uint64_t bits = 0;
      for (const Waiting* target = MIN2<const Waiting*>(first + group_size, slice.targets + slice.count); target-- > first;) {
        bits = bits * 2 + (Marks::stripe_of(target->word()) >> bit & 1);
      }
      slice.part_bit(bit)[group] = bits;
    }
  }
}

// Calls f(index) for each bit that is set. The lowest has `first_index`.
template <typename F>
static ALWAYSINLINE void for_each_bit(uint64_t bits, size_t first_index, F f) {
  for (; bits != 0; bits &= bits - 1) {
    f(first_index + count_trailing_zeros(bits));
  }
}

// A bit for each reference of the group whose target is in the part.
inline uint64_t Round::in_part(const Slice& slice, size_t group, uint part) const {
  uint64_t bits = UINT64_MAX >> (group_size - MIN2<size_t>(slice.count - group * group_size, group_size));
  for (uint bit = 0; 1u << bit < _part_count; bit++) {
    bits &= (part >> bit & 1) != 0 ? slice.part_bit(bit)[group] : ~slice.part_bit(bit)[group];
  }
  return bits;
}

// The marks of one group are fetched while those of the group before are set.
// Whether a reference wins cannot be foreseen, so that takes no branch.
ATTRIBUTE_FLATTEN void Round::mark(uint part) {
  struct Fetched {
    uint64_t references = 0;
    uintptr_t* marks[group_size];
  } both[2];
  Marks::Finder finder(_marks);
  for (Slice* slice = _slices; slice < _slices + _slice_count; slice++) {
    size_t winners = 0;
    for (size_t group = 0, groups = slice->groups(); group <= groups; group++) {
      const Waiting* const targets = slice->targets + group * group_size;
      Fetched& next = both[group % 2];
      next.references = group < groups ? in_part(*slice, group, part) : 0;
      for_each_bit(next.references, 0, [&](size_t index) { Prefetch::write(next.marks[index] = finder.bits_of(targets[index].word()), 0); });
      if (group > 0) {
        const Fetched& ready = both[(group - 1) % 2];
        uint64_t wins = 0;
        for_each_bit(ready.references, 0, [&](size_t index) {
          wins |= (uint64_t)Marks::set(ready.marks[index], (targets - group_size)[index].word()) << index;
        });
        slice->wins(part)[group - 1] = wins;
        winners += population_count(wins);
      }
    }
    slice->winners_in_part[part] = winners;
  }
}

inline uint32_t Round::move_of(const Slice& slice, Origin origin, uint worker, Access access) {
  const Visit& visit = slice.visits[origin.visit];
  const Klass* const holder = References::holder_of(object_of(slice.objects[origin.visit]), visit.klass, origin.offset);
  return _ledger.move(worker, visit.node, holder, origin.offset, access);
}

// Leaves the winners at the front of the slice, and `without_move` counts those whose moves are new to the tree.
void Round::keep_winners(Slice& slice, uint worker) {
  size_t kept = 0;
  size_t without_move = 0;
  for (size_t group = 0; group < slice.groups(); group++) {
    uint64_t wins = 0;
    for (uint part = 0; part < _part_count; part++) {
      wins |= slice.wins(part)[group];
    }
    for_each_bit(wins, group * group_size, [&](size_t index) {
      Waiting target = slice.targets[index];
      if (target.move() == PathTree::no_move) {
        target = {target.word(), move_of(slice, slice.origins[kept] = slice.origins[index], worker, Access::find)};
        without_move += target.move() == PathTree::no_move;
      }
      slice.targets[kept++] = target;
    });
  }
  assert(kept == slice.winners, "were counted");
  slice.count = kept;
  slice.without_move = without_move;
}

void Round::append(Slice& slice, WaitingQueue& next, uint worker) {
  if (slice.winners < slice.count || slice.without_move > 0) {
    keep_winners(slice, worker);
  }
  next.for_each_run(slice.place, slice.count, [&](Waiting* run, size_t length, size_t done) {
    memcpy(run, slice.targets + done, length * sizeof(Waiting));
  });
}

void Round::reach(WaitingQueue& next) {
  _crew.for_each(_part_count, [&](uint part, uint) { mark(part); });
  Slice* const end = _slices + _slice_count;
  size_t length = next.length();
  for (Slice* slice = _slices; slice < end; slice++) {
    slice->place = length;
    slice->winners = 0;
    for (uint part = 0; part < _part_count; part++) {
      slice->winners += slice->winners_in_part[part];
    }
    length += slice->winners;
  }
  if (!next.extend(length - next.length())) {
    return;
  }
  _crew.for_each(_slice_count, [&](uint index, uint worker) { append(_slices[index], next, worker); });
  for (Slice* slice = _slices; slice < end; slice++) {
    for (size_t i = 0; i < slice->count && slice->without_move > 0; i++) {
      if (slice->targets[i].move() == PathTree::no_move) {
        next[slice->place + i] = {slice->targets[i].word(), move_of(*slice, slice->origins[i], 0, Access::add)};
      }
    }
  }
}

} // namespace heapsampler
