// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSAMPLES_HPP
#define SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSAMPLES_HPP

#include "heapsampler/sampling/heapSamplerStatistics.hpp"
#include "heapsampler/tables/heapSamplerCollector.hpp"
#include "heapsampler/tables/heapSamplerGarbage.hpp"
#include "heapsampler/tables/heapSamplerSites.hpp"

// The samples of a recording from birth to death. Guarded by the recording's lock.
class HeapSampler::Samples {
public:
  struct Counts {
    uint64_t taken;
    uint64_t collected;
    uint64_t dropped;
    uint64_t collections;
    uint64_t whole_heap_collections;
    Collector::Cycle last_whole_heap;
    uint level; // at which new samples are followed
    bool was_thinned;

    uint64_t live() const { return taken - collected - dropped; }
    uint32_t age_of(const Sample& sample) const { return (uint32_t)collections - sample.age_base; }
    bool is_reachable(const Sample& sample) const {
      return whole_heap_collections > 0 && sample.is_older_than(last_whole_heap.number);
    }
  };

private:
  Memory _memory;
  Sites& _sites;
  const uint64_t _rate;
  Random _random;
  Counts _counts;
  double _peak_bytes;
  Blocks<Sample> _young; // those that a young collection could free
  Blocks<Sample> _old;
  Garbage _garbage;

  double bytes_of(const Sample& sample) const { return Statistics::weight(sample, _rate) * (double)sample.bytes(); }
  bool follow_at_level(Sample& sample);
  void sweep(Blocks<Sample>& list, uint32_t collection);
  void update_peak();

public:
  Samples(Sites& sites, Memory& table_memory, uint64_t rate, uint32_t garbage_capacity);

  // A new sample is first counted for its site, and then followed if there is room. Copying it
  // right after its fields were written would stall the processor, so a batch takes two passes.
  void count(Sample& sample) {
    _sites.count_allocation(sample.site, Statistics::weight(sample.bytes(), _rate), sample.bytes());
    sample.id = ++_counts.taken;
    sample.level = 0;
    sample.age_base = (uint32_t)_counts.collections;
  }

  void follow(Sample& sample) {
    if ((_counts.level > 0 && !follow_at_level(sample)) || !_young.append(sample)) {
      _counts.dropped++;
    }
  }

  // Removes the dead. The others have survived the cycle, unless its number is 0.
  void collection_ended(Collection kind, Collector::Cycle cycle);

  // Frees memory, if need be by following fewer objects.
  void thin();

  template <typename F>
  void for_each_live(bool young_only, F f) {
    // What visits a sample reads its object, which is seldom in the processor's cache.
    uint32_t ahead = 0;
    _young.for_each([&](Sample& sample) {
      if (++ahead + Collector::prefetch_distance < _young.length()) {
        Collector::prefetch(_young[ahead + Collector::prefetch_distance]);
      }
      f(sample);
    });
    if (!young_only) {
      _old.for_each(f);
    }
  }

  const Counts& counts() const { return _counts; }
  const Memory& memory() const { return _memory; }
  const Blocks<Sample>& young() const { return _young; }
  const Blocks<Sample>& old() const { return _old; }
  const Garbage& garbage() const { return _garbage; }
};

#endif // SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSAMPLES_HPP
