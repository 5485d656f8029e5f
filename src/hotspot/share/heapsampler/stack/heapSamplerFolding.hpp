// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFOLDING_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFOLDING_HPP

#include "heapsampler/stack/heapSamplerNames.hpp"
#include "memory/allocation.hpp"

namespace heapsampler {

// Shortens a stack for which there is no memory, and keeps the frames that tell most.
//
// The innermost frames alone often lie inside the JDK or a library, where nothing can be mended. So it
// also keeps the callers: the innermost frame of each owner of code. Names::folded stands for what is left out.
//
//   Arrays.copyOf            the innermost frame
//   [folded]
//   io.meter.Registry.add    the first caller
//   [folded]
//   com.acme.Shop.checkOut   the second caller
//   [folded]                 always the root
class Folding : public StackObj {
public:
  static const uint most_innermost = 8;
  static const uint most_callers = 8;
  static const uint most_frames = 2 * (most_innermost + most_callers) + 1;

private:
  const uint32_t* const _frames;
  const uint _depth;
  uint _callers[most_callers]; // how many frames lie inside each; innermost first
  uint _caller_count;

  uint32_t frame_outside(uint inner_frames) const { return _frames[_depth - 1 - inner_frames]; }

public:
  // The frames are outermost first, and some may have no name.
  Folding(const Names& names, const uint32_t* frames, uint depth);

  // Keeps up to so many innermost frames and callers, outermost first. Returns the length of the result.
  uint fold(uint innermost, uint callers, uint32_t (&result)[most_frames]) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFOLDING_HPP
