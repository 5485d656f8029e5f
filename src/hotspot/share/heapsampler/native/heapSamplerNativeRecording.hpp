// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVERECORDING_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVERECORDING_HPP

#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapsampler/native/heapSamplerNativeLane.hpp"
#include "heapsampler/native/heapSamplerNativeThinning.hpp"
#include "heapsampler/native/heapSamplerStacklessTotals.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/sites/heapSamplerLanes.hpp"
#include "heapsampler/utilities/heapSamplerClock.hpp"
#include "heapsampler/utilities/heapSamplerProcessSize.hpp"

namespace heapsampler {

// The kind of recording that samples allocations outside the heap, and follows each until it is freed.
//
//   Unsafe, metaspace -> a hook in HotSpot -> Allocations -> the AddressTable (what is not yet freed)
//   a library's imports -> a Forwarder ----'            '-> a NativeLane -> Sites (totals)
//   a reader -> NativeRows
class NativeRecording final : public Recording {
  friend class NativeRows;

  const uint _tag;
  const Clock _clock;
  NativeThinning _thinning;

  // Guarded by the recording's lock.
  ProcessSize _size_at_start = {};
  uint _collections_at_start = 0;
  uint64_t _depth_sum = 0;
  Pace _pace;
  Sites _sites;

  StacklessTotals _stackless;
  Lanes<NativeLane> _lanes;

  NativeRecording(const Settings& settings, uint tag);
  ~NativeRecording() override;

  void begin_sampling() override;
  void end_sampling() override;
  void on_close() override;

  void empty(NativeLane& lane) { _depth_sum += lane.empty_into(_sites, _pace); }
  void empty_lanes();
  Moment describe_now(Facts& facts);

public:
  // Null if there is no memory. It comes with one pin, and is not yet open.
  static NativeRecording* create(const Settings& settings);

  uint tag() const { return _tag; }

  // For Allocations. A new sample is first followed, which completes it, and then counted in one of the two ways.
  void follow(NativeSample& sample, Random& random);
  void count_with_stack(const NativeSample& sample, JavaThread* thread, uint& lane_hint);
  void count_without_stack(const NativeSample& sample);

  void describe(Facts& facts) override { describe_now(facts); }
  ProfileSize profile_size() override;
  bool write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) override;
  jlong serve() override;
  size_t sample_bytes() const override { return AddressTable::counts(_tag).live * sizeof(NativeSample); }
  void thin_one_slice() override { _thinning.advance(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERNATIVERECORDING_HPP
