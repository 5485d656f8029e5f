// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerFolding.hpp"

namespace heapsampler {

Folding::Folding(const Names& names, const uint32_t* frames, uint depth) :
  _frames(frames),
  _depth(depth),
  _caller_count(0) {
  uint32_t owners[most_callers];
  for (uint i = 0; i < depth && _caller_count < most_callers; i++) {
    const uint32_t id = frame_outside(i);
    const uint32_t owner = id < Names::first_java_frame ? uint32_t{Names::no_owner} : names.frame(id).owner;
    bool is_new = owner != Names::no_owner;
    for (uint k = 0; k < _caller_count; k++) {
      is_new &= owners[k] != owner;
    }
    if (is_new) {
      owners[_caller_count] = owner;
      _callers[_caller_count++] = i;
    }
  }
}

uint Folding::fold(uint innermost, uint callers, uint32_t (&result)[most_frames]) const {
  assert(innermost <= most_innermost && callers <= most_callers, "must fit the result");
  uint length = 0;
  result[length++] = Names::folded;
  uint last_kept = 0;
  auto keep = [&](uint inner_frames) {
    if (length > 1 && last_kept != inner_frames + 1) {
      result[length++] = Names::folded;
    }
    result[length++] = frame_outside(inner_frames);
    last_kept = inner_frames;
  };

  for (uint k = MIN2(callers, _caller_count); k > 0 && _callers[k - 1] >= innermost; k--) {
    keep(_callers[k - 1]);
  }
  for (uint i = MIN2(innermost, _depth); i > 0; i--) {
    if (frame_outside(i - 1) >= Names::first_java_frame) {
      keep(i - 1);
    }
  }
  if (last_kept != 0) {
    result[length++] = Names::folded;
  }
  return length;
}

} // namespace heapsampler
