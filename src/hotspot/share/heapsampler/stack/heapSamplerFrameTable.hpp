// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMETABLE_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMETABLE_HPP

#include "heapsampler/stack/heapSamplerFrameInfo.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "runtime/atomic.hpp"
#include "runtime/prefetch.inline.hpp"

namespace heapsampler {

// A hash table of fixed size from a key, such as a return address, to a FrameInfo. Any number of threads may
// read it through a View while one thread changes it. That is safe because a slot is written only twice:
// once to fill it, and once more to mark it as removed. It is not used again until the table is cleared.
//
// Each entry has an owner, such as the nmethod that its address lies in, and is removed with that.
//
// A walk waits for each look-up, so the slots hold nothing else. The ids of inlined frames and the owners,
// which a walk does not read, are in arrays beside them.
class FrameTable {
  struct Slot {
    volatile uint64_t key;
    volatile uint64_t info;
  };

  // The slots whose owners have a similar hash form a chain. Slots count from 1 here, and 0 ends a chain.
  struct Ownership {
    uint32_t owner_hash; // 0 if there is no owner
    uint32_t next_slot;
  };

  static const uint64_t free_key = 0;
  static const uint64_t removed_key = 1;
  static const uint bucket_length = 4; // one line of the processor's cache
  static const uint ids_per_slot = 3;
  static const uint slots_per_chain = 4;

public:
  // So many words before any frame ids may be read too, so that they can be copied in chunks.
  static const uint ids_margin = 8;

  class View {
    friend class FrameTable;
    static const Slot no_slots[bucket_length];

    const Slot* _slots;
    size_t _last_bucket; // the index of its first slot, which also serves as a mask

    View(const Slot* slots, size_t capacity) : _slots(slots), _last_bucket(capacity - bucket_length) {}
    size_t home_of(uint64_t key) const { return (size_t)((key * Hash::golden_ratio) >> 32) & _last_bucket; }

  public:
    // Of no table.
    View() : View(no_slots, bucket_length) {}

    // Whether look-ups are likely to miss the processor's first cache.
    bool is_large() const { return _last_bucket >= 1024; }
    void prefetch(uint64_t key) const { Prefetch::read(&_slots[home_of(key)], 0); }

    // May miss an entry that is just being added.
    FrameInfo find(uint64_t key) const {
      for (size_t i = home_of(key);; i = (i + bucket_length) & _last_bucket) {
        const Slot* const bucket = _slots + i;
        // A branch for each slot would be mispredicted.
        auto if_match = [&](uint k) { return Atomic::load(&bucket[k].info) & (0 - (uint64_t)(Atomic::load(&bucket[k].key) == key)); };
        const uint64_t bits = if_match(0) | if_match(1) | if_match(2) | if_match(3);
        if (bits != 0 || Atomic::load(&bucket[bucket_length - 1].key) == free_key) {
          return FrameInfo(bits);
        }
      }
    }
  };

private:
  const uint32_t _capacity;
  Slot* const _slots;
  Ownership* const _ownerships; // by slot
  uint32_t* const _chains;      // the first slot of each
  uint32_t* const _ids;
  uint32_t _id_count;
  uint32_t _used_slots;
  uint32_t _removed_slots;

  explicit FrameTable(uint32_t capacity);
  static uint32_t hash_of(const void* owner);
  uint32_t& chain_of(uint32_t owner_hash) { return _chains[owner_hash / 2 % (_capacity / slots_per_chain)]; }
  static uint stored_ids_of(FrameInfo info) { return info.kind() == FrameInfo::Kind::single ? 0 : info.count(); }
  FrameInfo place(uint64_t key, uint32_t owner_hash, FrameInfo info, const uint32_t* ids);

public:
  // The capacity is a power of two. Null if there is no memory.
  static FrameTable* create(Memory& memory, uint32_t capacity);
  static void destroy(Memory& memory, FrameTable* table);
  static size_t bytes_for(uint32_t capacity);

  uint32_t capacity() const { return _capacity; }
  View view() const { return View(_slots, _capacity); }
  // The ids of an entry lie here, outermost first, and end at the index that its value() gives.
  const uint32_t* ids() const { return _ids; }

  bool has_room_for(FrameInfo info) const {
    return _used_slots < _capacity / 4 * 3 && _id_count + stored_ids_of(info) <= _capacity * ids_per_slot;
  }
  bool is_mostly_removed() const { return _removed_slots > _used_slots / 2; }

  // The key must be new, and `owner` may be null. The frame ids come outermost first. Returns what find() now gives.
  FrameInfo add(uint64_t key, const void* owner, FrameInfo info, const uint32_t* ids) { return place(key, hash_of(owner), info, ids); }
  void add_all(const FrameTable& other);

  // True if there were any. Very rarely the entries of another owner go too.
  bool remove_entries_of(const void* owner);

  // No thread may be reading it.
  void clear();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMETABLE_HPP
