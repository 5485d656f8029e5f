// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerSelection.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"
#include "utilities/powerOfTwo.hpp"

namespace heapsampler {

static const uint32_t none = Index::none;

// Going backwards completes the children first.
void Selection::measure(uint64_t least_weight) {
  for (uint32_t node = 0; node <= _count; node++) {
    _branches[node].first_child = none;
  }
  for (uint32_t node = _count; node-- > 0;) {
    Branch& branch = _branches[node];
    Branch& parent = _branches[branch.parent];
    parent.weight += branch.weight;
    branch.size = MAX2<uint32_t>(branch.size, branch.weight >= least_weight);
    if (branch.size > 0) {
      parent.size = MAX2(parent.size, 1u) + branch.size;
      branch.next_sibling = parent.first_child;
      parent.first_child = node;
    }
  }
}

// Limits all the children to one size, the largest with which they fit.
void Selection::divide(uint32_t room, uint32_t first_child) {
  auto fits = [&](uint32_t limit) {
    uint64_t total = 0;
    for (uint32_t child = first_child; child != none; child = _branches[child].next_sibling) {
      total += MIN2(_branches[child].size, limit);
    }
    return total <= room;
  };
  if (fits(UINT32_MAX)) {
    return;
  }
  uint32_t limit = 0;
  for (uint32_t bit = room == 0 ? 0 : round_down_power_of_2(room); bit > 0; bit /= 2) {
    limit += fits(limit + bit) ? bit : 0;
  }
  for (uint32_t child = first_child; child != none; child = _branches[child].next_sibling) {
    _branches[child].size = MIN2(_branches[child].size, limit);
  }
}

// The lowest power of two that no more than so many nodes weigh.
uint64_t Selection::weight_of_heaviest(uint32_t most) const {
  uint32_t counts[BitsPerLong] = {};
  for (uint32_t node = 0; node < _count; node++) {
    counts[log2i(_branches[node].weight | 1)]++;
  }
  int bit = BitsPerLong - 1;
  for (uint32_t heavier = 0; bit > 0 && (heavier += counts[bit - 1]) <= most;) {
    bit--;
  }
  return (uint64_t)1 << bit;
}

// Going forwards, each node knows its room before it is met.
void Selection::choose(uint64_t least_weight, uint32_t room) {
  measure(least_weight);
  _weight_that_stays = MAX2(weight_of_heaviest(room / 2), least_weight);
  divide(room, _branches[_count].first_child);
  for (uint32_t node = 0; node < _count; node++) {
    divide(MAX2(_branches[node].size, 1u) - 1, _branches[node].first_child);
  }
}

} // namespace heapsampler
