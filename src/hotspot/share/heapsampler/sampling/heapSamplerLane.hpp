// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_HPP

#include "heapsampler/sampling/heapSamplerWalker.hpp"
#include "heapsampler/tables/heapSamplerSample.hpp"
#include "heapsampler/tables/heapSamplerSites.hpp"

// Where a thread takes a sample: a walker with its caches, and a buffer of samples that
// have yet to reach the recording's tables. A recording has about as many lanes as it has had
// threads sampling at the same moment, so its memory does not grow with the number of threads.
// Everything here needs the lane's lock.
class HeapSampler::Lane {
public:
  struct Counts {
    uint64_t distances;
    uint64_t distance_sum;
    uint64_t depth_sum;
  };

private:
  struct Pending {
    Sample sample;
    uint64_t site_hash;
    Sites::Labels labels;
    uint16_t unchanged; // frames, since the sample before
    uint16_t depth;
  };

  static const uint capacity = 128;
  static const uint frame_capacity = 4 * max_depth;

  volatile int _is_locked;
  Names& _names;
  const bool _labels_threads;
  const bool _has_coarse_clock;
  Counts _counts;
  uint _pending_count;
  uint _frame_count;
  Walker _walker;
  Pending _pending[capacity];
  uint32_t _new_frames[frame_capacity];
  Sites::Trail _trail;

  uint32_t thread_label(JavaThread* thread, int64_t id);
  jlong now() const;

public:
  Lane(Names& names, Memory& cache_memory, uint depth, bool labels_threads);

  // Thread.currentThread().threadId(), or 0 if there is none yet.
  static int64_t thread_id(JavaThread* thread);

  // A lane is almost always free, and a Mutex would take three atomic instructions where this takes one.
  bool try_lock() { return Atomic::load(&_is_locked) == 0 && Atomic::xchg(&_is_locked, 1) == 0; }
  void lock();
  void unlock() { Atomic::release_store(&_is_locked, 0); }

  // A rare sample finds nothing in the processor's cache, and this lets the waits overlap. Needs no lock.
  void prefetch() const { _walker.prefetch(); }

  // `distance` is the one drawn for the next sample.
  void take_sample(JavaThread* thread, oop object, Klass* klass, size_t words, uint64_t distance);

  bool is_empty() const { return _pending_count == 0; }
  bool is_half_full() const { return _pending_count >= capacity / 2 || _frame_count >= frame_capacity / 2; }
  bool is_full() const { return _pending_count == capacity || _frame_count + max_depth + 1 > frame_capacity; }

  // Also needs the recording's lock.
  void empty_into(Sites& sites, Samples& samples, Counts& totals);
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_HPP
