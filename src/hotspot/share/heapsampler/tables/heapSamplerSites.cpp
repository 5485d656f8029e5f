// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/tables/heapSamplerFolding.hpp"
#include "heapsampler/tables/heapSamplerSites.hpp"

// The site of last resort.
static const uint32_t overflow_site = 0;

HeapSampler::Sites::Sites(const Names& names, Memory& memory) :
  _names(names),
  _memory(memory),
  _admission(memory),
  _sites(memory),
  _survivors(memory),
  _stacks(memory) {
  for (Index& index : _indexes) {
    index.use(memory);
  }
}

bool HeapSampler::Sites::initialize() {
  const uint32_t root = Names::folded;
  if (add(Hash::seed, {Names::other, Names::other}, &root, 1, 0, 0) != overflow_site || !_survivors.append({})) {
    return false;
  }
  _sites.change(overflow_site).survivors = 0;
  return true;
}

uint32_t HeapSampler::Sites::add(uint64_t hash, Labels labels, const uint32_t* frames, uint depth,
                                 uint32_t relative, uint in_common) {
  // Skip the ancestors that would give no frame, so that reading takes at most a step per frame.
  while (in_common > 0 && stack_at(relative)->inherited >= in_common) {
    relative = stack_at(relative)->parent;
  }
  const uint own = depth - in_common;
  const uint32_t length = sizeof(Stack) / sizeof(uint32_t) + own;
  Index& index = _indexes[hash % index_count];
  Stack* const stack = index.make_room() ? reinterpret_cast<Stack*>(_stacks.extend(length)) : nullptr;
  if (stack == nullptr) {
    return Index::none;
  }
  *stack = {relative, (uint16_t)in_common, (uint16_t)own, labels};
  memcpy(stack->own_frames(), frames + in_common, own * sizeof(uint32_t));
  return index.add(hash, _sites, Site{hash, 0, 0, _stacks.length() - length, Index::none});
}

uint32_t HeapSampler::Sites::add_or_fold(Trail& trail, const Change& change, uint64_t hash, Labels labels, uint32_t words) {
  // A change may repeat frames, and these need not be stored again.
  const uint comparable = MIN2<uint>(trail._in_common, change.kept + change.count);
  uint same = MIN2<uint>(change.kept, comparable);
  while (same < comparable && trail._frames[same] == change.frames[same - change.kept]) {
    same++;
  }
  trail._in_common = same;
  trail.move(change);

  // A stored stack has no unknown frame, so only the new part can.
  bool is_named = true;
  for (uint i = trail._in_common; i < trail._depth; i++) {
    is_named &= trail._frames[i] != Names::other;
  }
  if (is_named && _memory.has_room()) {
    const uint32_t id = add(hash, labels, trail._frames, trail._depth, trail._last_stored, trail._in_common);
    if (id != Index::none) {
      return id;
    }
  }
  _memory.set_ran_short();
  return fold(trail, labels, words);
}

// Keeps as much of the stack as can be admitted.
uint32_t HeapSampler::Sites::fold(const Trail& trail, Labels labels, uint32_t words) {
  using Need = Admission::Need;
  const struct {
    uint innermost;
    uint callers;
    Need need;
  } attempts[] = {{Folding::most_innermost, Folding::most_callers, Need::detail},
                  {1, 4, Need::context},
                  {1, 1, Need::essential},
                  {0, 0, Need::essential}};

  const Folding folding(_names, trail._frames, trail._depth);
  for (const auto& attempt : attempts) {
    uint32_t frames[Folding::most_frames];
    const uint length = folding.fold(attempt.innermost, attempt.callers, frames);
    const uint64_t folded_hash = hash(Hash::of_bytes(frames, length * sizeof(uint32_t)), labels, words);
    uint32_t id = find(folded_hash);
    // Two attempts may give the same stack, and that is still one sighting for each.
    if (id == Index::none && _admission.admits(attempt.need, [&] { return Hash::of(folded_hash, (uint)attempt.need); })) {
      id = add(folded_hash, labels, frames, length, 0, 0);
    }
    if (id != Index::none) {
      return id;
    }
    labels.thread = Names::other;
  }
  return overflow_site;
}

HeapSampler::Sites::Survivors& HeapSampler::Sites::survivors_of(uint32_t id, uint level) {
  uint32_t place = _sites[id].survivors;
  if (place == Index::none) {
    place = _survivors.append({}) ? _sites.change(id).survivors = _survivors.length() - 1 : _sites[overflow_site].survivors;
  }
  Survivors& survivors = _survivors.change(place);
  survivors.level = MAX2(survivors.level, level);
  return survivors;
}

uint HeapSampler::Sites::read_stack(uint32_t id, uint32_t* frames) const {
  Stack* stack = stack_at(_sites[id].stack);
  const uint depth = stack->inherited + stack->own;
  for (uint missing = depth;; stack = stack_at(stack->parent)) {
    memcpy(frames + stack->inherited, stack->own_frames(), (missing - stack->inherited) * sizeof(uint32_t));
    missing = stack->inherited;
    if (missing == 0) {
      return depth;
    }
  }
}
