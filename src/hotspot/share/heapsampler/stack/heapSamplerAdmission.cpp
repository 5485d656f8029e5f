// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerAdmission.hpp"
#include "runtime/globals.hpp"

#include <math.h>

namespace heapsampler {

Admission::Admission(Memory& memory) :
  _memory(memory),
  _capacity(MIN2(HeapSamplingMaxMemory / (16 * K) + 256, 8 * K)),
  _candidates(nullptr) {}

Admission::~Admission() {
  _memory.free(_candidates, _capacity * sizeof(Candidate));
}

// How much of the part of the reserve that is open to this need is gone. From 1 on, it is closed.
static double part_used(Admission::Need need, double reserve_used) {
  using Need = Admission::Need;
  const double end_of_detail = 0.2;
  const double end_of_context = 0.5;
  return need == Need::detail  ? reserve_used / end_of_detail :
         need == Need::context ? reserve_used / end_of_context :
                                 MAX2(reserve_used - end_of_context, 0.0) / (1 - end_of_context);
}

bool Admission::has_come_often(Need need, uint64_t hash) {
  const double used = part_used(need, _memory.reserve_used());
  if (used >= 1) {
    _memory.set_ran_short();
    return false;
  }
  // 1 sighting until a third of that part is gone, 32 at two thirds, a million at the end.
  const uint32_t required = 1u << (int)(20 * used * used * used);
  if (_candidates == nullptr) {
    _candidates = _memory.allocate_zeroed<Candidate>(_capacity);
    if (_candidates == nullptr) {
      return false;
    }
  }
  // A majority vote: a frequent candidate holds its place against a stream of rare ones.
  Candidate& candidate = _candidates[(uint32_t)hash % _capacity];
  const uint32_t tag = (uint32_t)(hash >> 32);
  if (candidate.tag != tag && candidate.sightings > 1) {
    candidate.sightings /= 2;
  } else {
    candidate = {tag, candidate.tag == tag ? candidate.sightings + 1 : 1};
    if (candidate.sightings >= required) {
      candidate = {};
      return true;
    }
  }
  _memory.set_ran_short();
  return false;
}

} // namespace heapsampler
