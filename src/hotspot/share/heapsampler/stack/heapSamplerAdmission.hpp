// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERADMISSION_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERADMISSION_HPP

#include "heapsampler/utilities/heapSamplerMemory.hpp"

namespace heapsampler {

// Decides what may enter the tables once they live on their reserve. A newcomer must be
// seen repeatedly, and the more often the less of the reserve is left. An endless stream
// of stacks or classes that each appear a few times thus stops draining the reserve,
// while a leak that starts late keeps coming back until it is let in.
//
// Threads and long stacks come in endless variety, and some always recur. So they may use only the
// first part of the reserve. The rest is for what the program's code bounds: its lines and its classes.
class Admission {
public:
  // How much the newcomer matters for locating a leak.
  enum class Need { detail, context, essential };

private:
  struct Candidate {
    uint32_t tag;
    uint32_t sightings;
  };

  Memory& _memory;
  const size_t _capacity;
  Candidate* _candidates;

  bool has_come_often(Need need, uint64_t hash);

public:
  explicit Admission(Memory& memory);
  ~Admission();

  // hash() identifies the newcomer, and is seldom needed.
  template <typename F>
  bool admits(Need need, F hash) { return _memory.has_room() || has_come_often(need, hash()); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERADMISSION_HPP
