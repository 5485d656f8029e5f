// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLELIST_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLELIST_HPP

#include "heapsampler/heap/heapSamplerObjectPointers.hpp"
#include "heapsampler/utilities/heapSamplerCopyable.hpp"

namespace heapsampler {

// Live samples, in no order. There may be millions, so every pass over them can be done in slices,
// and several passes may be under way at once. Two rules make that safe:
//
//   - A pass runs from the end of the list to its start.
//   - A gap is filled from behind, so a sample only ever moves towards the start.
//
// A pass therefore misses none of the samples that were there when it began, though it may meet one
// twice. The sweep must not, so the list itself keeps the unswept samples apart:
//
//   | unswept, in [0, _unswept) | swept, or added since the sweep began |
//
// Guarded by the recording's lock.
class SampleList : public Copyable<Sample> {
  uint32_t _unswept = 0;

  void fill_from_end(uint32_t gap) {
    if (gap + 1 < length()) {
      change(gap) = (*this)[length() - 1];
    }
    remove_last();
  }

public:
  // Where a pass stands: it has yet to meet the samples below this index.
  class Pass {
    friend class SampleList;
    uint32_t _left = UINT32_MAX;
  };

  using Copyable::Copyable;

  // Goes on with a pass over the objects, for as long as f(sample) is true. False once the pass is finished.
  // f may change only what the collector knows of the object, which is no part of the moment that a copy shows.
  template <typename F>
  bool visit(Pass& pass, F f) {
    for (uint32_t left = MIN2(pass._left, length()); left > 0;) {
      // A visit reads the object, which is seldom in the processor's cache.
      if (left > ObjectPointers::prefetch_distance) {
        ObjectPointers::prefetch((*this)[left - 1 - ObjectPointers::prefetch_distance]);
      }
      Sample& sample = Blocks::operator[](--left);
      if (sample.object != 0 && !f(sample)) {
        pass._left = left;
        return true;
      }
    }
    pass._left = 0;
    return false;
  }

  // Goes on with a pass that removes each sample for which keep(sample) is false, and takes the samples
  // that it meets off the budget. False once the pass is finished.
  template <typename F>
  bool filter(Pass& pass, uint32_t& budget, F keep) {
    for (pass._left = MIN2(pass._left, length()); pass._left > 0 && budget > 0; budget--) {
      uint32_t index = --pass._left;
      if (!keep(change(index))) {
        if (index < _unswept) {
          const Sample& last_unswept = (*this)[--_unswept];
          change(index) = last_unswept;
          index = _unswept;
        }
        fill_from_end(index);
      }
    }
    return pass._left > 0;
  }

  void begin_sweep() {
    assert(_unswept == 0, "one sweep at a time");
    _unswept = length();
  }

  // As filter(), but it meets each sample exactly once.
  template <typename F>
  bool sweep(uint32_t& budget, F keep) {
    for (; _unswept > 0 && budget > 0; budget--) {
      if (!keep(change(--_unswept))) {
        fill_from_end(_unswept);
      }
    }
    return _unswept > 0;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLELIST_HPP
