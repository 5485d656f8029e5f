// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSITES_HPP
#define SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSITES_HPP

#include "heapsampler/tables/heapSamplerAdmission.hpp"
#include "heapsampler/utilities/heapSamplerCopyable.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"

// The totals of a recording, by site: a stack, a class, a range of sizes and perhaps a thread.
// A site is known by a 64-bit hash of those alone; among a million sites, two share one with
// a chance of 3 in 100 million. Sites are never removed. Guarded by the recording's lock,
// but what a known site stands for can be read without it.
class HeapSampler::Sites {
public:
  struct Site {
    uint64_t hash;
    double objects;
    double bytes;
    uint32_t stack;
    uint32_t survivors; // Index::none for most sites
  };

  struct Survivors {
    double survived_bytes;
    double peak_bytes;
    uint32_t level; // the highest among the samples counted
  };

  // What tells sites apart, besides the stack.
  struct Labels {
    uint32_t klass;
    uint32_t thread;
  };

  // A stack, as the outermost `kept` frames of the one before and then `count` frames, outermost first.
  struct Change {
    const uint32_t* frames;
    uint16_t kept;
    uint16_t count;
  };

  // Follows the stacks of one lane's samples.
  class Trail {
    friend class Sites;
    uint32_t _frames[max_depth + 1];
    uint _depth = 0;
    uint32_t _last_stored = 0; // a stored stack...
    uint _in_common = 0;       // ...and how many outer frames it has in common with this one

    void move(const Change& change) {
      memcpy(_frames + change.kept, change.frames, change.count * sizeof(uint32_t));
      _depth = change.kept + change.count;
    }
  };

  static uint64_t hash(uint64_t stack_hash, Labels labels, uint32_t words) {
    const uint32_t size_range = words <= 8 ? words : 8 + log2i(words);
    return Hash::finish(Hash::add(stack_hash, (uint64_t)labels.klass << 32 | size_range) + labels.thread);
  }

private:
  // A stack is the outermost frames of an earlier one, and then frames of its own, which
  // follow this header. Real programs have far too many stacks to store each whole.
  struct Stack {
    uint32_t parent;
    uint16_t inherited;
    uint16_t own;
    Labels labels;

    uint32_t* own_frames() { return reinterpret_cast<uint32_t*>(this + 1); }
  };

  // Many small indexes grow in small steps, which bounds the pause and the spare memory that growing takes.
  static const uint index_count = 64;

  const Names& _names;
  Memory& _memory;
  Admission _admission;
  Copyable<Site> _sites;
  Copyable<Survivors> _survivors;
  Blocks<uint32_t> _stacks;
  Index _indexes[index_count];

  Stack* stack_at(uint32_t place) const { return reinterpret_cast<Stack*>(&_stacks[place]); }
  uint32_t find(uint64_t hash) const {
    return _indexes[hash % index_count].find(hash, [&](uint32_t id) { return _sites[id].hash == hash; });
  }
  uint32_t add(uint64_t hash, Labels labels, const uint32_t* frames, uint depth, uint32_t relative, uint in_common);
  uint32_t add_or_fold(Trail& trail, const Change& change, uint64_t hash, Labels labels, uint32_t words);
  uint32_t fold(const Trail& trail, Labels labels, uint32_t words);

public:
  Sites(const Names& names, Memory& memory);

  // Adds the site that counts whatever has no better one. False if there is no memory.
  bool initialize();

  // Two steps that bring what site_of() will read into the processor's cache. The second gives its guess.
  void prefetch_index(uint64_t hash) const { _indexes[hash % index_count].prefetch(hash); }
  uint32_t prefetch_site(uint64_t hash) const {
    return _indexes[hash % index_count].find(hash, [&](uint32_t id) {
      Prefetch::read(&_sites[id], 0);
      return true;
    });
  }

  // Moves the trail to the next stack, and gives its site. Always succeeds, at worst with a folded stack.
  uint32_t site_of(Trail& trail, const Change& change, uint64_t hash, Labels labels, uint32_t words, uint32_t guess) {
    uint32_t id = guess != Index::none && _sites[guess].hash == hash ? guess : find(hash);
    if (id == Index::none) {
      id = add_or_fold(trail, change, hash, labels, words);
    } else {
      trail.move(change);
    }
    if (_sites[id].hash == hash) {
      trail._last_stored = _sites[id].stack;
      trail._in_common = trail._depth;
    }
    return id;
  }

  void count_allocation(uint32_t id, double weight, uint64_t bytes) {
    Site& site = _sites.change(id);
    site.objects += weight;
    site.bytes += weight * (double)bytes;
  }

  Survivors& survivors_of(uint32_t id, uint level);
  void clear_peak(uint32_t place_in_survivors) { _survivors.change(place_in_survivors).peak_bytes = 0; }

  // For Snapshot and Sweep.
  Copyable<Site>& sites() { return _sites; }
  Copyable<Survivors>& survivors() { return _survivors; }

  Labels labels(uint32_t id) const { return stack_at(_sites[id].stack)->labels; }
  // Outermost first; there must be room for max_depth + 1. Returns the depth.
  uint read_stack(uint32_t id, uint32_t* frames) const;
};

#endif // SHARE_HEAPSAMPLER_TABLES_HEAPSAMPLERSITES_HPP
