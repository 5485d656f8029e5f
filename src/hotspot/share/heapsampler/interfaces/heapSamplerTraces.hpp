// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERTRACES_HPP
#define SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERTRACES_HPP

#include "heapsampler/heap/heapSamplerSnapshot.hpp"
#include "jvmtifiles/jvmti.h"

namespace heapsampler {

// Turns a snapshot into the structures that agents read. A result is one block of memory
// that owes nothing to the recording: the traces, then the frames, then the strings.
class Traces : public StackObj {
  // A distinct stack. Sites that differ only in their labels share one.
  struct Stack {
    uint64_t hash;
    uint64_t first_frame; // in the result
    uint32_t site;
    uint32_t depth;
  };

  const Snapshot& _snapshot;
  Names& _names;
  const Sites& _sites;
  Memory _memory;
  Blocks<Stack> _stacks;
  Index _stack_index;
  uint64_t _frame_count;
  size_t _string_bytes;

  // By the ids that the recording uses. A place of 0 means that the result does not need the string.
  uint32_t _site_count;
  uint32_t* _stack_of_site; // plus one
  size_t* _string_places;
  jvmtiCallFrame* _frames;  // method_name is null until the frame is needed

  static uint32_t count_sites(const Snapshot& snapshot);
  uint32_t read_stack(uint32_t site, uint32_t* frames) const;
  void need_string(uint32_t id);
  void need_frame(uint32_t id);
  bool need_site(uint32_t site);
  bool measure();
  void find_method_ids();
  void fill(char* result);

public:
  explicit Traces(const Snapshot& snapshot);
  ~Traces();

  // False if there is no memory.
  bool build(jvmtiStackTraces* result);

  static void release(jvmtiStackTraces* result);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERTRACES_HPP
