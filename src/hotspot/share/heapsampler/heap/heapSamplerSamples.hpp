// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLES_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLES_HPP

#include "heapsampler/heap/heapSamplerGarbage.hpp"
#include "heapsampler/heap/heapSamplerSampleList.hpp"
#include "heapsampler/heap/heapSamplerSurvivors.hpp"
#include "heapsampler/heap/heapSamplerSweep.hpp"
#include "heapsampler/heap/heapSamplerThinning.hpp"
#include "heapsampler/sites/heapSamplerPace.hpp"
#include "heapsampler/sites/heapSamplerSites.hpp"
#include "heapsampler/sites/heapSamplerStatistics.hpp"

namespace heapsampler {

// The samples of a recording from birth to death.
class Samples {
  friend class Sweep;
  friend class Thinning;

public:
  struct Counts {
    uint64_t taken;
    uint64_t collected;
    uint64_t dropped;
    uint64_t collections;
    uint64_t whole_heap_collections;
    Cycle last_whole_heap;
    uint level; // at which new samples are followed
    bool was_thinned;

    uint64_t live() const { return taken - collected - dropped; }
    uint32_t age_of(const Sample& sample) const { return (uint32_t)collections - sample.age_base; }
    bool is_reachable(const Sample& sample) const {
      return whole_heap_collections > 0 && sample.is_older_than(last_whole_heap.number);
    }
  };

  // A pass over the objects, which can be interrupted.
  struct Visit {
    const bool young_only;
    SampleList::Pass young;
    SampleList::Pass old;
  };

private:
  const FairLock& _lock;
  Memory _memory;
  Sites& _sites;
  Survivors _survivors;
  const uint64_t _rate;
  Random _random;
  Counts _counts;
  Pace _pace;
  SampleList _young; // those that a young collection could free
  SampleList _old;
  Garbage _garbage;
  Sweep _sweep;
  Thinning _thinning;

  double bytes_of(const Sample& sample) const { return sample.weight(_rate) * (double)sample.bytes(); }
  bool free_young_blocks(uint32_t spare);

public:
  Samples(const FairLock& lock, Sites& sites, Memory& table_memory, uint64_t rate, uint32_t garbage_capacity);

  // A new sample is first counted for its site, and then followed if there is room. Copying it
  // right after its fields were written would stall the processor, so a batch takes two passes.
  void count(Sample& sample, uint32_t site) {
    const double weight = Statistics::weight(sample.bytes(), _rate);
    _sites.count(site, weight, weight * (double)sample.bytes());
    sample.site = site;
    _pace.count(sample.time);
    sample.id = ++_counts.taken;
    sample.level = 0;
    sample.was_seen_old = false;
    sample.age_base = (uint32_t)_counts.collections;
  }

  void follow(Sample& sample) {
    _lock.assert_held();
    if ((_counts.level > 0 && !_thinning.stays(sample)) || !_young.append(sample)) {
      _counts.dropped++;
    }
  }

  // Goes on for as long as f(sample) is true. False once the visit is finished.
  template <typename F>
  bool visit(Visit& visit, F f) {
    _lock.assert_held();
    // The young list comes first, because samples move from there to the old one.
    return _young.visit(visit.young, f) || (!visit.young_only && _old.visit(visit.old, f));
  }

  Pace& pace() { return _pace; }
  Survivors& survivors() { return _survivors; }
  Sweep& sweep() { return _sweep; }
  Thinning& thinning() { return _thinning; }
  const Counts& counts() const {
    _lock.assert_held();
    return _counts;
  }
  const Memory& memory() const { return _memory; }

  // For Snapshot.
  SampleList& young() { return _young; }
  SampleList& old() { return _old; }
  Garbage& garbage() { return _garbage; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSAMPLES_HPP
