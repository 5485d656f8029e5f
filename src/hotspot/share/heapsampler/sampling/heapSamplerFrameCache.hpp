// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFRAMECACHE_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFRAMECACHE_HPP

#include "heapsampler/sampling/heapSamplerStep.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "runtime/prefetch.inline.hpp"

// One lane's memory of what addresses mean, so that a call site is decoded once and
// Names is asked once. It holds nothing that cannot be looked up again.
//
// A walk waits for each look-up, so the table is kept dense. The ids of inlined
// frames, which a walk does not read, are in a pool beside it.
class HeapSampler::FrameCache {
public:
  // Keys are addresses of compiled code or of bytecodes, or else carry one of these tags.
  static uint64_t method_key(const Method* method) { return p2i(method) | UCONST64(1) << 61; }
  static uint64_t portable_key(address bcp) { return p2i(bcp) | UCONST64(2) << 61; }
  static uint64_t class_key(const Klass* klass) { return p2i(klass) | UCONST64(3) << 61; }
  static uint64_t thread_key(uint64_t hash) { return hash | UCONST64(1) << 63; }

  // This many words before any ids in the pool can be read.
  static const uint pool_margin = 8;

  struct Entry {
    uint64_t key;
    Step step;
  };

  // Open addressing, with buckets of one line of the processor's cache. A copy lasts until the next change.
  class Table {
    friend class FrameCache;
    static const uint bucket_length = 4;

    Entry* _entries;
    size_t _last_bucket; // its place; also a mask

    Table(Entry* entries, size_t capacity) : _entries(entries), _last_bucket(capacity - bucket_length) {}
    size_t capacity() const { return _last_bucket + bucket_length; }
    size_t home_of(uint64_t key) const { return (size_t)((key * Hash::golden_ratio) >> 32) & _last_bucket; }
    void add(const Entry& entry);

  public:
    void prefetch(uint64_t key) const { Prefetch::read(&_entries[home_of(key)], 0); }

    // All bits are zero if the key is absent.
    Step find(uint64_t key) const {
      for (size_t i = home_of(key);; i = (i + bucket_length) & _last_bucket) {
        // A branch for each entry would be mispredicted.
        uint64_t bits = 0;
        for (uint k = 0; k < bucket_length; k++) {
          bits |= _entries[i + k].step.bits() & (0 - (uint64_t)(_entries[i + k].key == key));
        }
        if (bits != 0 || _entries[i + bucket_length - 1].key == 0) {
          return Step(bits);
        }
      }
    }
  };

private:
  static const uint first_capacity = 128;
  static const uint first_pool_capacity = 512;

  Entry _first_entries[first_capacity];
  uint32_t _first_pool[first_pool_capacity];
  Memory& _memory;
  void* _grown;
  uint32_t* _pool;
  uint32_t _pool_length;
  uint32_t _pool_capacity;
  Table _table;
  uint _count;
  bool _is_exhausted;

  static size_t grown_bytes(size_t capacity) { return capacity * sizeof(Entry) + DEFAULT_CACHE_LINE_SIZE; }
  bool grow_table();
  bool grow_pool();
  void free_pool();
  bool make_room(uint pooled_ids);
  uint32_t add_id(uint64_t key, uint32_t id);

public:
  explicit FrameCache(Memory& memory);
  ~FrameCache();

  // Whether look-ups are likely to miss the processor's first caches.
  bool is_large() const { return _count > 256; }
  Table table() const { return _table; }
  void prefetch(uint64_t key) const { _table.prefetch(key); }

  // The one id under this key, or else what look_up() gives.
  template <typename F>
  uint32_t id(uint64_t key, F look_up) {
    const Step step = _table.find(key);
    return step.bits() != 0 ? step.value() : add_id(key, look_up());
  }

  // Copies the step's ids, which come innermost first. Returns the step as it is stored, or else as uncached.
  Step add(uint64_t key, Step step, const uint32_t* ids);

  // Outermost first, the ids of an ordinary step end here. They last until clear().
  const uint32_t* end_of_ids(Step step) const { return _pool + step.value(); }

  // Whether it takes no more until it is cleared.
  bool is_exhausted() const { return _is_exhausted; }
  void clear();
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFRAMECACHE_HPP
