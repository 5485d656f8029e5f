// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVEROWS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVEROWS_HPP

#include "heapsampler/native/heapSamplerNativeSample.hpp"
#include "heapsampler/pprof/heapSamplerProfileNames.hpp"
#include "heapsampler/pprof/heapSamplerProfileWriter.hpp"
#include "heapsampler/sites/heapSamplerSites.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"

namespace heapsampler {

class NativeRecording;

// Turns a native recording into the rows of a profile: weighted, grouped and rounded. The program goes on
// meanwhile, so each sample shows as it was at some moment within gather().
class NativeRows : public StackObj {
  // Both are in the order of `layout`.
  enum Type { alloc_objects, alloc_space, inuse_objects, inuse_space, type_count };
  enum Label { source_label, bytes_label, rate_label, age_label, thread_label, thread_id_label };

  // Live samples that share a row.
  struct Group {
    uint32_t place;
    uint16_t level;
    uint16_t size_range; // unless the place has but one
    uint64_t age_range;

    double allocations;
    double bytes;
    double age_sum;
  };

  // Where samples were taken. The first places are the sources, for samples with no stack, and the sites follow.
  // Only the sites have their history here.
  struct Place {
    double allocations;
    double bytes;
    double rounding_offset;
    // For Rounding::add().
    double live_allocations;
    double live_bytes;
  };

  struct Row {
    uint32_t place;
    int64_t values[type_count];
    double mean_bytes;
    uint level;
    int64_t age_millis; // negative in the row of a place's history
  };

  NativeRecording& _recording;
  const jlong _now_millis;
  Memory _memory;
  Blocks<Group> _groups;
  Index _group_index;
  Blocks<Place> _places;

  bool add_to_group(const NativeSample& sample);
  bool copy_places();
  void write_history(uint32_t place, const Place& totals, ProfileWriter& writer, ProfileNames& names);
  void write(const Row& row, ProfileWriter& writer, ProfileNames& names);

public:
  static const ProfileLayout layout;

  NativeRows(NativeRecording& recording, jlong now_nanos);

  // These are false if there is no memory.
  bool gather();
  bool write(ProfileWriter& writer);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVEROWS_HPP
