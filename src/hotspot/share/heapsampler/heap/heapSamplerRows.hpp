// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERROWS_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERROWS_HPP

#include "heapsampler/heap/heapSamplerSnapshot.hpp"
#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/pprof/heapSamplerProfileNames.hpp"

namespace heapsampler {

// Turns a snapshot into the rows of a profile: weighted, grouped and rounded.
class Rows : public StackObj {
  // Both are in the order of `layout`.
  enum Type {
    alloc_objects, alloc_space, inuse_objects, inuse_space, reachable_space, recent_space, survived_space, peak_space,
    type_count
  };
  enum Label { class_label, bytes_label, rate_label, age_label, path_label, path_objects_label, thread_label, thread_id_label };

  struct Row {
    uint32_t site;
    int64_t values[type_count];
    uint64_t object_bytes;
    uint64_t rate;
    int64_t age_millis; // negative in the row of a site's history
    Paths::Path path;
  };

  const Snapshot& _snapshot;
  const Paths* const _paths;
  ProfileWriter& _writer;
  ProfileNames _names;

  void write(const Row& row);
  void write_history();
  bool write_live();

public:
  static const ProfileLayout layout;

  // `paths` may be null.
  Rows(const Snapshot& snapshot, const Paths* paths, ProfileWriter& writer) :
    _snapshot(snapshot), _paths(paths), _writer(writer), _names(writer, snapshot.recording().names(), snapshot.name_counts()) {}

  // False if there is no memory.
  bool write();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERROWS_HPP
