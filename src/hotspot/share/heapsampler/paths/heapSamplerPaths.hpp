// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHS_HPP

#include "heapsampler/profile/heapSamplerStatus.hpp"
#include "heapsampler/recording/heapSamplerSnapshot.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"

// What holds each reachable sample of a snapshot: a path from a root, as text.
class HeapSampler::Paths : public StackObj {
  friend class PathSearch;

public:
  // Equal texts are the same pointer.
  struct Path {
    const char* text;    // null if the sample is not reachable
    const char* objects; // how many the search met at each element of the path; null if the path was not found
  };

private:
  Snapshot& _snapshot;
  Memory _memory;
  Strings _texts;
  Path* _path_of_sample;

  bool search_at_safepoint(jlong limit_nanos, Status& comments);

public:
  explicit Paths(Snapshot& snapshot);
  ~Paths();

  // Both happen in one pause, in which the snapshot's addresses are valid. False if there is
  // no memory even to say which paths are missing.
  bool take_snapshot_and_search(jlong limit_nanos, Status& comments);

  Path of(uint32_t sample) const { return _path_of_sample[sample]; }
};

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHS_HPP
