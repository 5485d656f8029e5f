// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSAMPLEROOM_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSAMPLEROOM_HPP

#include "memory/allStatic.hpp"

namespace heapsampler {

// Keeps the samples of all recordings within the room that Memory gives them, by thinning whichever holds the most.
class SampleRoom : AllStatic {
public:
  // Must follow each emptying of a lane, since a sample that finds no memory is lost without a trace in the weights.
  static void make_if_tight();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSAMPLEROOM_HPP
