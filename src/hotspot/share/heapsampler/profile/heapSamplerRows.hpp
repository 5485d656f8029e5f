// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERROWS_HPP
#define SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERROWS_HPP

#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/recording/heapSamplerSnapshot.hpp"

// Turns a snapshot into the rows of a profile: weighted, grouped and rounded.
class HeapSampler::Rows : AllStatic {
public:
  enum Type {
    alloc_objects, alloc_space, inuse_objects, inuse_space, reachable_space, recent_space, survived_space, peak_space,
    type_count
  };

  struct Row {
    uint32_t site;
    int64_t values[type_count];
    uint64_t object_bytes;
    uint64_t rate;
    int64_t age_millis; // negative in the row of a site's history
    Paths::Path path;
  };

  class Reader {
  public:
    virtual void read(const Row& row) = 0;
    virtual bool wants_more() const = 0;
  };

  // `paths` may be null. False if there is no memory, or the reader wants no more.
  static bool produce(const Snapshot& snapshot, const Paths* paths, Reader& reader);

private:
  static void produce_history(const Snapshot& snapshot, Reader& reader);
  static bool produce_live(const Snapshot& snapshot, const Paths* paths, Reader& reader);
};

#endif // SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERROWS_HPP
