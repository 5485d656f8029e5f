// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACK_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACK_HPP

#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Outside a walk, a stack is a list of the frame ids that Names gives out, outermost first.

// The most Java frames that a stack keeps. A deeper stack keeps its innermost ones, under one more frame that says so.
const uint max_depth = 1024;

// A stack, given by how it differs from the one before it: the outermost `shared` frames are the same,
// and `added` other frames follow them.
//
//   the stack before   main  serve  parse  append
//   this stack         main  serve  reply  encode  grow      shared = 2, added = 3
struct StackDelta {
  const uint32_t* added_frames;
  uint16_t shared;
  uint16_t added;

  uint depth() const { return shared + added; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACK_HPP
