// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/tables/heapSamplerCollector.inline.hpp"
#include "heapsampler/tables/heapSamplerSamples.hpp"

HeapSampler::Samples::Samples(Sites& sites, Memory& table_memory, uint64_t rate, uint32_t garbage_capacity) :
  _memory(Memory::samples),
  _sites(sites),
  _rate(rate),
  _counts(),
  _peak_bytes(0),
  _young(_memory),
  _old(_memory),
  _garbage(table_memory, garbage_capacity) {
  _random.seed();
}

bool HeapSampler::Samples::follow_at_level(Sample& sample) {
  if (sample.level >= _counts.level) {
    return true;
  }
  const double weight = Statistics::weight(sample, _rate);
  sample.level = _counts.level;
  return Statistics::stays(_random, weight, Statistics::weight(sample, _rate));
}

void HeapSampler::Samples::thin() {
  const size_t size = _memory.size();
  _young.truncate(_young.length());
  if (_memory.size() < size) {
    return;
  }
  _counts.was_thinned = true;
  _counts.level = MIN2(_counts.level + 1, uint{Statistics::max_level});
  Blocks<Sample>* const lists[] = {&_old, &_young};
  for (Blocks<Sample>* list : lists) {
    const uint32_t length = list->length();
    list->retain([&](Sample& sample) { return follow_at_level(sample); });
    list->truncate(list->length());
    _counts.dropped += length - list->length();
  }
}

void HeapSampler::Samples::sweep(Blocks<Sample>& list, uint32_t collection) {
  const bool is_young = &list == &_young;
  const Counts before = _counts;
  list.retain([&](Sample& sample) {
    if (Collector::is_dead(sample)) {
      sample.age_base = before.age_of(sample);
      _garbage.add(sample, _random);
      _counts.collected++;
      return false;
    }
    if (collection == 0) {
      return true;
    }
    if (!sample.is_older_than(collection)) {
      sample.age_base++;
      return true;
    }
    if (before.age_of(sample) == 0) {
      _sites.survivors_of(sample.site, sample.level).survived_bytes += bytes_of(sample);
    }
    return !(is_young && Collector::is_old(sample) && _old.append(sample));
  });
  // As many young samples are likely to come again as have just died.
  list.truncate(list.length(), is_young ? (uint32_t)(_counts.collected - before.collected) : 0);
}

void HeapSampler::Samples::collection_ended(Collection kind, Collector::Cycle cycle) {
  if (kind != Collection::young) {
    sweep(_old, cycle.number);
  }
  sweep(_young, cycle.number);
  if (cycle.number == 0) {
    return;
  }
  _counts.collections++;
  if (kind == Collection::whole_heap) {
    _counts.whole_heap_collections++;
    _counts.last_whole_heap = cycle;
    update_peak();
  }
  if (_counts.level > 0 && Memory::samples_have_plenty()) {
    _counts.level--;
  }
}

void HeapSampler::Samples::update_peak() {
  auto for_each_reachable = [&](auto f) {
    auto if_reachable = [&](const Sample& sample) {
      if (_counts.is_reachable(sample)) {
        f(sample);
      }
    };
    _old.for_each(if_reachable);
    _young.for_each(if_reachable);
  };
  double total = 0;
  for_each_reachable([&](const Sample& sample) { total += bytes_of(sample); });
  if (total > _peak_bytes) {
    _peak_bytes = total;
    _sites.clear_peaks();
    for_each_reachable([&](const Sample& sample) {
      _sites.survivors_of(sample.site, sample.level).peak_bytes += bytes_of(sample);
    });
  }
}
