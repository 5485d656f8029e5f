// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerObjectPointers.inline.hpp"
#include "heapsampler/heap/heapSamplerSamples.hpp"
#include "heapsampler/heap/heapSamplerSweep.hpp"

namespace heapsampler {

// A slice of so many samples takes up to about 0.1 ms.
static const uint32_t slice_length = 2048;

void Sweep::begin(Collection kind, Cycle cycle) {
  _samples._lock.assert_held();
  assert(_phase == Phase::finished, "one sweep at a time");
  Samples::Counts& counts = _samples._counts;
  _phase = Phase::young;
  _kind = kind;
  _collection = cycle.number;
  _collections_before = (uint32_t)counts.collections;
  _young_deaths = 0;
  _reachable_bytes = 0;

  // The collection counts from now on, so a sample that arrives during the sweep needs none.
  if (cycle.number != 0) {
    counts.collections++;
    if (kind == Collection::whole_heap) {
      counts.whole_heap_collections++;
      counts.last_whole_heap = cycle;
    }
  }
  _samples._young.begin_sweep();
  if (kind != Collection::young) {
    _samples._old.begin_sweep();
  }
}

// False if the sample leaves its list.
inline bool Sweep::keeps(Sample& sample, bool is_young) {
  const uint32_t age = _collections_before - sample.age_base;
  if (ObjectPointers::is_dead(sample)) {
    sample.age_base = age;
    _samples._garbage.add(sample, _samples._random);
    _samples._counts.collected++;
    _young_deaths += is_young;
    return false;
  }
  if (_collection == 0) {
    return true;
  }
  if (!sample.is_older_than(_collection)) {
    sample.age_base++;
    return true;
  }
  if (age == 0) {
    _samples._survivors.of_site(sample.site, sample.level).survived_bytes += _samples.bytes_of(sample);
  }
  if (_kind == Collection::whole_heap) {
    _reachable_bytes += _samples.bytes_of(sample);
  }
  return !(is_young && ObjectPointers::is_old(sample) && _samples._old.append(sample));
}

bool Sweep::add_to_peak(SampleList& list, uint32_t& budget) {
  return list.sweep(budget, [&](const Sample& sample) {
    if (sample.is_older_than(_collection)) {
      _samples._survivors.of_site(sample.site, sample.level).peak_bytes += _samples.bytes_of(sample);
    }
    return true;
  });
}

// False once the phase is finished.
bool Sweep::advance_phase(uint32_t& budget) {
  bool has_more = false;
  switch (_phase) {
    case Phase::young: {
      const uint32_t old_length = _samples._old.length();
      has_more = _samples._young.sweep(budget, [&](Sample& sample) { return keeps(sample, true /* is_young */); });
      // The samples that have moved to the old list must not take their memory twice.
      const uint32_t moved = _samples._old.length() - old_length;
      _samples._young.free_blocks(_young_deaths, moved == 0 ? 0 : moved / SampleList::block_length + 1);
      return has_more;
    }
    case Phase::old:
      has_more = _samples._old.sweep(budget, [&](Sample& sample) { return keeps(sample, false /* is_young */); });
      _samples._old.free_blocks(0, UINT32_MAX);
      return has_more;
    case Phase::spare_memory:
      // As many young samples are likely to come again as have just died.
      return _samples.free_young_blocks(_young_deaths);
    case Phase::clearing_peak:
      for (; _sites_to_clear > 0 && budget > 0; budget--) {
        _samples._survivors.totals().change(--_sites_to_clear).peak_bytes = 0;
      }
      return _sites_to_clear > 0;
    case Phase::young_peak:
      return add_to_peak(_samples._young, budget);
    case Phase::old_peak:
      return add_to_peak(_samples._old, budget);
    default:
      ShouldNotReachHere();
      return false;
  }
}

Sweep::Phase Sweep::begin_next_phase() {
  switch (_phase) {
    case Phase::young:
      return Phase::old;
    case Phase::old:
      _samples._garbage.collection_ended();
      return Phase::spare_memory;
    case Phase::spare_memory:
      if (_collection != 0) {
        _samples._thinning.relax();
      }
      if (_reachable_bytes <= _peak_bytes) {
        return Phase::finished;
      }
      _peak_bytes = _reachable_bytes;
      _sites_to_clear = _samples._survivors.totals().length();
      return Phase::clearing_peak;
    case Phase::clearing_peak:
      _samples._young.begin_sweep();
      _samples._old.begin_sweep();
      return Phase::young_peak;
    case Phase::young_peak:
      return Phase::old_peak;
    default:
      return Phase::finished;
  }
}

bool Sweep::advance() {
  _samples._lock.assert_held();
  uint32_t budget = slice_length;
  while (_phase != Phase::finished && !advance_phase(budget)) {
    _phase = begin_next_phase();
  }
  return _phase != Phase::finished;
}

} // namespace heapsampler
