// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANE_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANE_HPP

#include "heapsampler/sites/heapSamplerSites.hpp"
#include "heapsampler/stack/heapSamplerWalker.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"
#include "runtime/thread.hpp"
#include "utilities/powerOfTwo.hpp"

namespace heapsampler {

// Where a thread takes a sample: a Walker, and a buffer of samples that have yet to reach the recording's
// tables. One thread at a time holds a lane, so threads that sample at the same moment need not wait for each
// other, and share no memory that either writes.
//
// This class knows a sample's stack and labels. Each kind of recording has a subclass for the rest, and
// keeps that under the same index.
class Lane {
protected:
  // The samples of a batch share their waits for memory, so a large one is cheaper for each.
  static const uint capacity = 288;

private:
  // What is noted at the sample.
  struct Waiting {
    Labels labels;
    uint32_t variant;
    uint16_t shared_frames;
    uint16_t added_frames;
  };

  // What is worked out for the batch.
  struct Prepared {
    const uint32_t* added_frames;
    uint64_t site_hash;
  };

  // In this order, what each sample touches takes few pages.
  Walker _walker;
  SpinLock _lock;
  const bool _labels_threads;
  uint _count;
  uint _prepared_count;
  StackBatch _batch;

  StackTable::Cursor _cursor;
  uint64_t _depth_sum;
  Prepared _prepared[capacity];
  Waiting _waiting[capacity];
  DEBUG_ONLY(uint64_t _stack_hashes[capacity];)
  DEBUG_ONLY(Thread* _holder;)

protected:
  Lane(StackEngine& engine, bool labels_threads);

  void assert_held() const { assert(_holder == Thread::current(), "must hold the lane"); }

  Walker& walker() { return _walker; }
  uint count() const { return _count; }
  uint prepared_count() const { return _prepared_count; }

  // A variant that gives very different sizes different sites, so that a row's mean size says something.
  static uint32_t size_range(uint64_t words) { return words <= 8 ? (uint32_t)words : 8 + log2i(words); }

  // A sample is taken in these two steps, after which it has the index count() - 1.
  inline void walk_stack(JavaThread* thread);
  inline void add_sample(JavaThread* thread, uint32_t subject, uint32_t variant);

  // A lane is emptied in these two steps. The first needs no other lock, and may be repeated. The second gives
  // the site of each sample by its index, and returns the sum of their depths.
  void prepare_stacks();
  uint64_t empty_into(Sites& sites, uint32_t (&site_ids)[capacity]);

public:
  bool try_lock() {
    assert_holds_no_nosafepoint_lock();
    if (!_lock.try_lock()) {
      return false;
    }
    DEBUG_ONLY(_holder = Thread::current();)
    return true;
  }

  void lock();

  void unlock() {
    assert_held();
    DEBUG_ONLY(_holder = nullptr;)
    _lock.unlock();
  }

  bool is_empty() const { return _count == 0; }
  bool is_nearly_full() const { return _count >= capacity / 3 * 2 || _batch.is_nearly_full(); }
  bool is_full() const { return _count == capacity || _batch.is_full(); }

  void let_go_of_retired_table() {
    assert_held();
    _walker.let_go_of_retired_table(_batch);
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANE_HPP
