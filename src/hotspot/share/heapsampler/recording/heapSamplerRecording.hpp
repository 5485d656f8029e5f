// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_HPP

#include "gc/shared/suspendibleThreadSet.hpp"
#include "heapsampler/profile/heapSamplerSeries.hpp"
#include "heapsampler/recording/heapSamplerAutoGc.hpp"
#include "heapsampler/recording/heapSamplerCheckpoints.hpp"
#include "heapsampler/recording/heapSamplerOptions.hpp"
#include "heapsampler/sampling/heapSamplerLane.hpp"
#include "heapsampler/sampling/heapSamplerThreadFilter.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"
#include "heapsampler/tables/heapSamplerSamples.hpp"
#include "heapsampler/tables/heapSamplerSites.hpp"
#include "heapsampler/utilities/heapSamplerFairLock.hpp"
#include "memory/padded.hpp"
#include "runtime/safepoint.hpp"

// One run of the sampler, from start to close. Starting a name again makes a new one.
// It lives while it is open or pinned; see Registry.
class HeapSampler::Recording {
  friend class Registry;
  friend class Snapshot;

public:
  enum class State { unopened, delayed, running, stopped, closed };

  // The counters of a recording at one moment.
  struct Summary {
    State state;
    // On the wall clock, which may be set, and runs on during a suspend. Only for saying when something happened.
    jlong start_millis;
    jlong now_epoch_nanos;
    // On the monotonic clock.
    jlong start_nanos;
    jlong stop_nanos;
    jlong now_nanos;
    uint32_t sites;
    bool reached_limit;
    Samples::Counts samples;
    Lane::Counts lanes;
    Pace pace;
    size_t heap_used_at_start;
  };

private:
  static const uint max_lanes = 64;

  // Read for every sample, seldom written.
  Lane* volatile _lanes[max_lanes];
  const Options _options;
  const uint64_t _id;
  const jlong _created_nanos;
  const uint _lane_limit;
  ThreadFilter _thread_filter;
  volatile uint _lane_count;
  DEFINE_PAD_MINUS_SIZE(1, DEFAULT_PADDING_SIZE, 0);

  Memory _table_memory;
  Memory _cache_memory;
  Names _names;
  Series _series;
  AutoGc _auto_gc;
  Checkpoints _checkpoints;
  volatile bool _has_run_out_of_heap;

  // Guarded by Registry's lock.
  Recording* _next;
  uint _pins;

  // Guards what follows.
  FairLock _lock;
  volatile State _state;
  bool _has_started;
  jlong _start_millis;
  jlong _start_nanos;
  jlong _stop_nanos;
  uint32_t _start_epoch;
  size_t _heap_used_at_start;
  Lane::Counts _lane_counts;
  Sites _sites;
  Samples _samples;

  // Drawn outside a lane, when a thread first meets the recording.
  volatile uint64_t _first_distances;
  volatile uint64_t _first_distance_sum;

  explicit Recording(const Options& options);
  ~Recording();
  static void destroy(Recording* recording);

  bool add_lane(uint index);
  bool leaves_out(JavaThread* thread) const;
  Lane* lock_any_lane(uint& hint);
  void empty_and_unlock(Lane* lane, bool must_wait);
  void finish_sweep();
  Summary summary_locked();
  void thin_samples();
  static void thin_samples_if_tight();

public:
  // Null if there is no memory. It comes with one pin, and is not yet open.
  static Recording* create(const Options& options);

  const Options& options() const { return _options; }
  uint64_t id() const { return _id; }
  jlong created_nanos() const { return _created_nanos; }
  Names& names() { return _names; }
  const Sites& sites() const { return _sites; }
  Series& series() { return _series; }
  AutoGc& auto_gc() { return _auto_gc; }
  Checkpoints& checkpoints() { return _checkpoints; }
  ThreadFilter& thread_filter() { return _thread_filter; }

  // True the first time.
  bool claim_out_of_memory() { return !Atomic::cmpxchg(&_has_run_out_of_heap, false, true); }

  State state() const { return Atomic::load_acquire(&_state); }
  bool is_open() const { return state() != State::unopened && state() != State::closed; }
  void set_state(State state);
  // Before the first sample. The state becomes `running` only once every thread samples.
  void start_clocks();

  // For Schedule.
  void count_first_distance(uint64_t distance);
  // Returns the distance to the next. `lane_hint` is the thread's own memory of where it found a free lane.
  inline uint64_t take_sample(JavaThread* thread, oop object, Klass* klass, size_t words, uint& lane_hint, Random& random);

  void empty_lanes();
  Summary summary();

  // For Collector, at a safepoint. Visits no sample that is still in a lane.
  template <typename F>
  void for_each_object(bool young_only, F f) {
    assert_at_safepoint();
    const FairLock::Locker locker(_lock);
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
    Samples::Visit visit = {young_only};
    for (bool has_more = true; has_more; _lock.stand_back()) {
      SuspendibleThreadSetJoiner no_safepoint;
      Scope scope;
      (void)scope;
      const FairLock::Locker locker(_lock);
      uint slice_length = 1024;
      has_more = _samples.visit(visit, [&](Sample& sample) {
        f(sample);
        return --slice_length > 0 && !no_safepoint.should_yield();
      });
    }
  }

  void collection_ended(Collection kind, Collector::Cycle cycle);
};

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_HPP
