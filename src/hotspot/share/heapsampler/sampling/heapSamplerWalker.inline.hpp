// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_INLINE_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_INLINE_HPP

#include "heapsampler/sampling/heapSamplerWalker.hpp"

#include "heapsampler/sampling/heapSamplerFastWalk.inline.hpp"

ALWAYSINLINE HeapSampler::Found HeapSampler::Walker::walk(JavaThread* thread, Stacks& stacks) {
  // What is on the stack now was loaded after any address that it uses was freed.
  if (Atomic::load_acquire(&_global_epoch) != _epoch || _cache.is_exhausted()) {
    start_afresh(stacks);
  }
  Found found = stacks.nothing_found();
  if (!_fast_walk.walk(thread, found)) {
    found = walk_portably(thread, stacks.nothing_found());
  }
  if (found.count + found.kept == 0) {
    found.add(Step::of_id(Names::no_java_frame));
  }
  stacks.add(found);
  return found;
}

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERWALKER_INLINE_HPP
