// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFRAMECACHE_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFRAMECACHE_HPP

#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "runtime/prefetch.inline.hpp"

// One lane's memory of what addresses mean, so that a call site is decoded once and
// Names is asked once. It holds nothing that cannot be looked up again.
class HeapSampler::FrameCache {
public:
  // What a walk does at a frame.
  enum class Kind : uint8_t {
    compiled,    // an nmethod or a stub
    interpreted,
    deoptimized, // ids[0] is the offset of the original pc in the frame, in words
    call_stub,   // where the VM called Java
    thread_root, // where a virtual thread was mounted
    frozen,      // the callers are in stack chunks
    unsupported
  };

  struct Entry {
    static const uint inline_ids = 5;

    uint64_t key;
    uint16_t frame_words;
    uint8_t count;         // of ids
    Kind kind : 7;
    bool hidden_on_top : 1;
    uint32_t ids[inline_ids]; // innermost first; if there are more, ids[0] is their place in the pool

    static Entry unsupported(uint64_t key) { return Entry{key, 0, 0, Kind::unsupported, false, {}}; }
  };

  // Keys are addresses of compiled code or of bytecodes, or else carry one of these tags.
  static uint64_t method_key(const Method* method) { return p2i(method) | UCONST64(1) << 61; }
  static uint64_t portable_key(address bcp) { return p2i(bcp) | UCONST64(2) << 61; }
  static uint64_t class_key(const Klass* klass) { return p2i(klass) | UCONST64(3) << 61; }
  static uint64_t thread_key(uint64_t hash) { return hash | UCONST64(1) << 63; }

private:
  static const uint first_capacity_bits = 7;

  Memory& _memory;
  Blocks<uint32_t> _pool;
  void* _grown;
  Entry* _entries;
  uint _capacity_bits;
  size_t _count;
  Entry _first_entries[1 << first_capacity_bits];

  size_t capacity() const { return (size_t)1 << _capacity_bits; }
  size_t grown_bytes(uint bits) const { return (sizeof(Entry) << bits) + DEFAULT_CACHE_LINE_SIZE; }
  bool grow();

  // The first of two entries that share a line of the processor's cache.
  size_t home_of(uint64_t key) const { return (size_t)((key * Hash::golden_ratio) >> (65 - _capacity_bits)) * 2; }

  Entry* place_of(uint64_t key) const {
    size_t i = home_of(key);
    while (_entries[i].key != key && _entries[i].key != 0) {
      i = (i + 1) & (capacity() - 1);
    }
    return &_entries[i];
  }

public:
  explicit FrameCache(Memory& memory);
  ~FrameCache();

  // Whether look-ups are likely to miss the processor's first caches.
  bool is_large() const { return _count > 256; }
  void prefetch(uint64_t key) const { Prefetch::read(&_entries[home_of(key)], 0); }

  // An entry is valid until the next change to the cache.
  const Entry* find(uint64_t key) const {
    // Nearly every key is in one of the two, and choosing between them takes no branch.
    const Entry* entry = &_entries[home_of(key)];
    entry += entry->key != key;
    if (entry->key == key) {
      return entry;
    }
    entry = place_of(key);
    return entry->key == key ? entry : nullptr;
  }

  // Stores the entry with these ids in place of its own. Null if there is no memory for them.
  const Entry* add(Entry entry, const uint32_t* ids);

  const uint32_t* pooled_ids(const Entry& entry) const { return &_pool[entry.ids[0]]; }

  void clear();

  // The one id under this key, from the cache or else from look_up().
  template <typename F>
  uint32_t id(uint64_t key, F look_up) {
    if (const Entry* const entry = find(key)) {
      return entry->ids[0];
    }
    const uint32_t id = look_up();
    if (id != 0) {
      add(Entry{key, 0, 1, Kind::unsupported, false, {}}, &id);
    }
    return id;
  }
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFRAMECACHE_HPP
