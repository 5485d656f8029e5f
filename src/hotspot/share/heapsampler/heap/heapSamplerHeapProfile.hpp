// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPPROFILE_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPPROFILE_HPP

#include "heapsampler/heap/heapSamplerSnapshot.hpp"
#include "heapsampler/paths/heapSamplerPaths.hpp"

namespace heapsampler {

// Makes one profile of a heap recording: takes its snapshot, finds paths if they are wanted, and writes the rows.
class HeapProfile : public StackObj, private Paths::Objects {
  Snapshot _snapshot;
  Paths _paths;

  uint32_t count() const override { return _snapshot.sample_count(); }
  bool needs_path(uint32_t index) const override { return _snapshot.summary().samples.is_reachable(_snapshot.sample(index)); }
  oop object(uint32_t index) const override;

  bool take_snapshot_with_paths(jlong limit_nanos, Facts& comments);
  bool encode(const Paths* paths, const Facts& comments, ProfileOutput output) const;

public:
  explicit HeapProfile(HeapRecording& recording) : _snapshot(recording, Snapshot::Content::live_and_sites) {}

  // See Recording::write_profile().
  bool write(const DumpSettings& dump, Facts& comments, ProfileOutput output);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPPROFILE_HPP
