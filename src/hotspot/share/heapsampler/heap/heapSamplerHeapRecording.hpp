// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPRECORDING_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPRECORDING_HPP

#include "gc/shared/suspendibleThreadSet.hpp"
#include "heapsampler/heap/heapSamplerHeapLane.hpp"
#include "heapsampler/heap/heapSamplerSamples.hpp"
#include "heapsampler/heap/heapSamplerThreadFilter.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/sites/heapSamplerLanes.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

// The kind of recording that samples allocations on the Java heap, and follows their objects.
//
//   allocation slow path -> Schedule -> a HeapLane -> Sites (totals) and Samples (followed objects)
//   a collection -> the collector's hooks -> Samples
//   a reader -> Snapshot -> Rows, or an agent's Traces
class HeapRecording final : public Recording {
  friend class Snapshot;

public:
  // The counters of a recording at one moment.
  struct Summary : Moment {
    uint32_t sites;
    bool reached_limit;
    Samples::Counts samples;
    HeapLane::Counts lanes;
    Pace pace;
    size_t heap_used_at_start;
  };

private:
  // Guarded by the recording's lock.
  uint32_t _last_cycle_before_start;
  size_t _heap_used_at_start;
  HeapLane::Counts _lane_counts;
  Sites _sites;
  Samples _samples;

  // Drawn outside a lane, when a thread first meets the recording.
  volatile uint64_t _first_distances;
  volatile uint64_t _first_distance_sum;

  // Read for every sample, and seldom written.
  DEFINE_PAD_MINUS_SIZE(1, DEFAULT_PADDING_SIZE, 0);
  ThreadFilter _thread_filter;
  Lanes<HeapLane> _lanes;

  explicit HeapRecording(const Settings& settings);

  void begin_sampling() override;
  void end_sampling() override;

  bool leaves_out(JavaThread* thread) const;
  void empty_and_unlock(HeapLane* lane, bool must_wait);
  void finish_sweep();
  Summary summary_locked();

public:
  // Null if there is no memory. It comes with one pin, and is not yet open.
  static HeapRecording* create(const Settings& settings);

  static HeapRecording& cast(Recording& recording) {
    assert(recording.kind() == Kind::heap, "another kind of recording");
    return static_cast<HeapRecording&>(recording);
  }

  // As Registry::for_each, for this kind alone.
  template <typename F>
  static void for_each(F f) {
    Registry::for_each([&](Recording& recording) {
      if (recording.kind() == Kind::heap) {
        f(cast(recording));
      }
    });
  }

  // For readers.

  const Sites& sites() const { return _sites; }
  Summary summary();
  void describe(const Summary& summary, Facts& facts) const;
  void describe(Facts& facts) override { describe(summary(), facts); }
  ProfileSize profile_size() override;
  bool write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) override;
  bool writes_at(Occasion occasion) const override { return is_open() && occasion != Occasion::other_memory_exhausted; }

  size_t sample_bytes() const override { return _samples.memory().size(); }
  void thin_one_slice() override;

  // For Schedule.

  ThreadFilter& thread_filter() { return _thread_filter; }
  void count_first_distance(uint64_t distance);
  // Returns the distance to the next. `lane_hint` is for Lanes::lock_any().
  inline uint64_t take_sample(JavaThread* thread, oop object, Klass* klass, size_t words, uint& lane_hint, Random& random);

  // For the collectors' hooks.

  void empty_lanes();

  // Calls f(sample) for each sample whose object is not known to be dead.
  template <typename F>
  void for_each_object(bool young_only, F f) {
    assert_at_safepoint();
    empty_lanes();
    const FairLock::Locker locker(lock());
    Samples::Visit visit = {young_only};
    _samples.visit(visit, [&](Sample& sample) {
      f(sample);
      return true;
    });
  }

  // The same for a collector's thread outside a safepoint. It goes in slices, each within a Scope, and lets
  // safepoints and other threads in between. It may meet a sample twice, or one that is newer than the call.
  template <typename Scope, typename F>
  void for_each_object_beside_program(bool young_only, F f) {
    assert(!Thread::current()->is_Java_thread(), "joins the collector's threads");
    // On Shenandoah, a thread that holds a lane may wait in a load barrier for all scopes to end. So this is outside them.
    empty_lanes();
    Samples::Visit visit = {young_only};
    for (bool has_more = true; has_more; lock().stand_back()) {
      SuspendibleThreadSetJoiner no_safepoint;
      Scope scope;
      (void)scope;
      const FairLock::Locker locker(lock());
      uint slice_length = 1024;
      has_more = _samples.visit(visit, [&](Sample& sample) {
        f(sample);
        return --slice_length > 0 && !no_safepoint.should_yield();
      });
    }
  }

  void collection_ended(Collection kind, Cycle cycle);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERHEAPRECORDING_HPP
