// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/tables/heapSamplerAdmission.hpp"
#include "runtime/globals.hpp"

#include <math.h>

HeapSampler::Admission::Admission(Memory& memory) :
  _memory(memory),
  _capacity(MIN2(HeapSamplingMaxMemory / (16 * K) + 256, 8 * K)),
  _candidates(nullptr) {}

HeapSampler::Admission::~Admission() {
  _memory.free(_candidates, _capacity * sizeof(Candidate));
}

bool HeapSampler::Admission::has_come_often(uint64_t hash) {
  // 1 sighting until a third of the reserve is gone, 32 at two thirds, a million at the end.
  const uint32_t required = 1u << (int)(20 * pow(_memory.reserve_used(), 3));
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
