// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sites/heapSamplerSites.hpp"
#include "heapsampler/stack/heapSamplerFolding.hpp"

namespace heapsampler {

Sites::Sites(const FairLock& lock, const Names& names, Memory& memory) :
  _lock(lock),
  _names(names),
  _memory(memory),
  _admission(memory),
  _sites(memory),
  _labels(memory),
  _stacks(memory) {
  for (Index& index : _indexes) {
    index.use(memory);
  }
}

// store_stack() gives the id of the stack. The result is Index::none if there is no memory.
template <typename F>
uint32_t Sites::add(uint64_t hash, Labels labels, F store_stack) {
  Index& index = _indexes[hash % index_count];
  if (!index.make_room() || !_labels.append(labels)) {
    return Index::none;
  }
  const uint32_t stack = store_stack();
  const uint32_t id = stack == Index::none ? Index::none : index.add(hash, _sites, Site{hash, 0, 0, stack, Index::none});
  if (id == Index::none) {
    _labels.remove_last();
  }
  return id;
}

bool Sites::initialize() {
  const uint32_t root = Names::folded;
  return add(Hash::seed, {Names::other, Names::other}, [&] { return _stacks.add(&root, 1); }) == last_resort;
}

uint32_t Sites::add_or_fold(StackTable::Cursor& cursor, const Query& query) {
  cursor.move_to_new(query.stack);

  // A stored stack has no unknown frame, so only the rest can.
  bool is_named = true;
  for (uint i = cursor.stored_depth(); i < cursor.depth(); i++) {
    is_named &= cursor.frames()[i] != Names::other;
  }
  if (is_named && _memory.has_room()) {
    const uint32_t id = add(query.hash, query.labels, [&] { return _stacks.add(cursor); });
    if (id != Index::none) {
      return id;
    }
  }
  _memory.set_ran_short();
  return fold(cursor, query.labels, query.variant);
}

// Keeps as much of the stack as can be admitted.
uint32_t Sites::fold(const StackTable::Cursor& cursor, Labels labels, uint32_t variant) {
  using Need = Admission::Need;
  const struct {
    uint innermost;
    uint callers;
    Need need;
  } attempts[] = {{Folding::most_innermost, Folding::most_callers, Need::detail},
                  {1, 4, Need::context},
                  {1, 1, Need::essential},
                  {0, 0, Need::essential}};

  const Folding folding(_names, cursor.frames(), cursor.depth());
  for (const auto& attempt : attempts) {
    uint32_t frames[Folding::most_frames];
    const uint length = folding.fold(attempt.innermost, attempt.callers, frames);
    const uint64_t folded_hash = hash(Hash::of_bytes(frames, length * sizeof(uint32_t)), labels, variant);
    uint32_t id = find(folded_hash);
    // Two attempts may give the same stack, and that is still one sighting for each.
    if (id == Index::none && _admission.admits(attempt.need, [&] { return Hash::of(folded_hash, (uint)attempt.need); })) {
      id = add(folded_hash, labels, [&] { return _stacks.add(frames, length); });
    }
    if (id != Index::none) {
      return id;
    }
    labels.thread = Names::other;
  }
  return last_resort;
}

} // namespace heapsampler
