// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_HPP

#include "heapsampler/sampling/heapSamplerWalker.hpp"
#include "heapsampler/tables/heapSamplerSample.hpp"
#include "heapsampler/tables/heapSamplerSites.hpp"
#include "heapsampler/utilities/heapSamplerClock.hpp"
#include "heapsampler/utilities/heapSamplerRandom.hpp"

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
    uint64_t distance; // to the next sample; drawn in advance, for many at once
    Sites::Labels labels;
    Sites::Change change;
    uint64_t site_hash;
    DEBUG_ONLY(uint64_t stack_hash;)
  };

  // The samples of a batch share their waits for memory, so a large one is cheaper for each.
  static const uint capacity = 288;

  // In this order, what each sample touches takes few pages.
  Walker _walker;
  volatile int _is_locked;
  const bool _labels_threads;
  Clock _clock;
  uint _pending_count;
  uint _prepared_count;
  Stacks _stacks;

  Pending _pending[capacity];
  Names& _names;
  const uint64_t _rate;
  Random _random;
  Counts _counts;
  Sites::Trail _trail;

  static int64_t id_of_attaching(JavaThread* thread);
  uint32_t thread_label(JavaThread* thread, int64_t id);

public:
  Lane(Names& names, Memory& cache_memory, const Options& options);

  // Thread.currentThread().threadId(), or 0 if there is none yet.
  static inline int64_t thread_id(JavaThread* thread);

  // A lane is almost always free, and a Mutex would take three atomic instructions where this takes one.
  bool try_lock() { return Atomic::load(&_is_locked) == 0 && Atomic::xchg(&_is_locked, 1) == 0; }
  void lock();
  void unlock() { Atomic::release_store(&_is_locked, 0); }

  // Returns the distance to the thread's next sample.
  inline uint64_t take_sample(JavaThread* thread, oop object, Klass* klass, size_t words);

  bool is_empty() const { return _pending_count == 0; }
  bool is_nearly_full() const { return _pending_count >= capacity / 3 * 2 || _stacks.is_nearly_full(); }
  bool is_full() const { return _pending_count == capacity || _stacks.is_full(); }

  // Does the part of emptying that needs no other lock.
  void prepare();
  // Needs prepare() first, and the recording's lock.
  void empty_into(Sites& sites, Samples& samples, Counts& totals);
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERLANE_HPP
