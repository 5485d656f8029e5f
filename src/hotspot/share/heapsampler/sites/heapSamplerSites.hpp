// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERSITES_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERSITES_HPP

#include "heapsampler/stack/heapSamplerAdmission.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "heapsampler/stack/heapSamplerStackTable.hpp"
#include "heapsampler/utilities/heapSamplerCopyable.hpp"
#include "heapsampler/utilities/heapSamplerFairLock.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"

namespace heapsampler {

// What tells the sites of one stack apart.
struct Labels {
  uint32_t subject; // what was sampled, in the recording's own terms: in a heap recording, an id of a class
  uint32_t thread;  // an id of Names, or Names::other
};

// The totals of a recording, by site. A site is a stack, its labels and a variant. The variant keeps apart
// samples that should not be averaged, such as small and large arrays, and is not stored.
//
// A site is known by a 64-bit hash of those alone. Among a million sites, two share one with a chance of 3 in
// 100 million. Sites are never removed. What a known site stands for can be read without the recording's lock.
class Sites {
public:
  // It takes half a line of the processor's cache, so finding a site also fetches its totals.
  struct Site {
    uint64_t hash;
    double events;  // that its samples stand for, such as allocations
    double amount;  // of those events, in the recording's unit
    uint32_t stack;
    uint32_t extra; // an index for the recording's own use; at first Index::none
  };

  // A sample whose site is to be found.
  struct Query {
    StackDelta stack;
    Labels labels;
    uint32_t variant;
    uint64_t hash;
  };

  // Counts whatever has no better site.
  static const uint32_t last_resort = 0;

  static uint64_t hash(uint64_t stack_hash, Labels labels, uint32_t variant) {
    return Hash::finish(Hash::add(stack_hash, (uint64_t)labels.subject << 32 | variant) + labels.thread);
  }

private:
  // Many small indexes grow in small steps, which bounds the pause and the spare memory that growing takes.
  static const uint index_count = 64;

  const FairLock& _lock;
  const Names& _names;
  Memory& _memory;
  Admission _admission;
  Copyable<Site> _sites;
  Blocks<Labels> _labels; // by site
  StackTable _stacks;
  Index _indexes[index_count];

  uint32_t find(uint64_t hash) const {
    return _indexes[hash % index_count].find(hash, [&](uint32_t id) { return _sites[id].hash == hash; });
  }
  template <typename F> uint32_t add(uint64_t hash, Labels labels, F store_stack);
  uint32_t add_or_fold(StackTable::Cursor& cursor, const Query& query);
  uint32_t fold(const StackTable::Cursor& cursor, Labels labels, uint32_t variant);

public:
  Sites(const FairLock& lock, const Names& names, Memory& memory);

  // Adds the site of last resort. False if there is no memory.
  bool initialize();

  // Two steps that bring what site_of() will read into the processor's cache. The second gives its guess.
  void prefetch_index(uint64_t hash) const { _indexes[hash % index_count].prefetch(hash); }
  uint32_t prefetch_site(uint64_t hash) const {
    return _indexes[hash % index_count].find(hash, [&](uint32_t id) {
      Prefetch::read(&_sites[id], 0);
      return true;
    });
  }

  // Moves the cursor to the query's stack, and gives its site. Always succeeds, at worst with a folded stack.
  uint32_t site_of(StackTable::Cursor& cursor, const Query& query, uint32_t guess) {
    _lock.assert_held();
    const uint32_t id = guess != Index::none && _sites[guess].hash == query.hash ? guess : find(query.hash);
    if (id == Index::none) {
      return add_or_fold(cursor, query);
    }
    cursor.move_to_stored(query.stack, _sites[id].stack);
    return id;
  }

  void count(uint32_t id, double events, double amount) {
    _lock.assert_held();
    Site& site = _sites.change(id);
    site.events += events;
    site.amount += amount;
  }

  Copyable<Site>& totals() { return _sites; }

  Labels labels(uint32_t id) const { return _labels[id]; }
  // Outermost first. There must be room for max_depth + 1 frames. Returns the depth.
  uint read_stack(uint32_t id, uint32_t* frames) const { return _stacks.read(_sites[id].stack, frames); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERSITES_HPP
