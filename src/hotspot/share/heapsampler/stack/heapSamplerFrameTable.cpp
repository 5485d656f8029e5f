// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerFrameTable.hpp"
#include "utilities/align.hpp"
#include "utilities/powerOfTwo.hpp"

#include <new>

namespace heapsampler {

const FrameTable::Slot FrameTable::View::no_slots[bucket_length] = {};

size_t FrameTable::bytes_for(uint32_t capacity) {
  return sizeof(FrameTable) + DEFAULT_CACHE_LINE_SIZE + capacity / slots_per_chain * sizeof(uint32_t) +
         (size_t)capacity * (sizeof(Slot) + sizeof(Ownership) + ids_per_slot * sizeof(uint32_t));
}

// The arrays follow the object, in the same block of memory.
FrameTable::FrameTable(uint32_t capacity) :
  _capacity(capacity),
  _slots((Slot*)align_up((char*)(this + 1), DEFAULT_CACHE_LINE_SIZE)),
  _ownerships((Ownership*)(_slots + capacity)),
  _chains((uint32_t*)(_ownerships + capacity)),
  _ids(_chains + capacity / slots_per_chain) {
  clear();
}

FrameTable* FrameTable::create(Memory& memory, uint32_t capacity) {
  assert(is_power_of_2(capacity) && capacity > ids_margin, "not a capacity: %u", capacity);
  void* const place = memory.allocate(bytes_for(capacity));
  return place == nullptr ? nullptr : ::new (place) FrameTable(capacity);
}

void FrameTable::destroy(Memory& memory, FrameTable* table) {
  memory.free(table, bytes_for(table->_capacity));
}

void FrameTable::clear() {
  memset((void*)_slots, 0, _capacity * sizeof(Slot));
  memset(_chains, 0, _capacity / slots_per_chain * sizeof(uint32_t));
  _id_count = ids_margin;
  _used_slots = 0;
  _removed_slots = 0;
}

uint32_t FrameTable::hash_of(const void* owner) {
  return owner == nullptr ? 0 : (uint32_t)Hash::finish(p2i(owner)) | 1;
}

FrameInfo FrameTable::place(uint64_t key, uint32_t owner_hash, FrameInfo info, const uint32_t* ids) {
  assert(key != free_key && key != removed_key && info.exists(), "would look absent");
  assert(has_room_for(info) && !view().find(key).exists(), "the caller must check");
  if (stored_ids_of(info) > 0) {
    memcpy(_ids + _id_count, ids, info.count() * sizeof(uint32_t));
    _id_count += info.count();
    info = info.with_value(_id_count);
  }
  uint32_t slot = (uint32_t)view().home_of(key);
  while (_slots[slot].key != free_key) {
    slot = (slot + 1) & (_capacity - 1);
  }
  // A reader that sees the info may go on to read the ids.
  Atomic::release_store(&_slots[slot].info, info.bits());
  Atomic::release_store(&_slots[slot].key, key);
  _used_slots++;

  _ownerships[slot] = {owner_hash, 0};
  if (owner_hash != 0) {
    _ownerships[slot].next_slot = chain_of(owner_hash);
    chain_of(owner_hash) = slot + 1;
  }
  return info;
}

void FrameTable::add_all(const FrameTable& other) {
  assert(_used_slots == 0 && _capacity >= other._capacity, "must have room");
  for (uint32_t slot = 0; slot < other._capacity; slot++) {
    const uint64_t key = other._slots[slot].key;
    if (key != free_key && key != removed_key) {
      const FrameInfo info(other._slots[slot].info);
      const uint32_t* const ids = stored_ids_of(info) == 0 ? nullptr : other._ids + info.value() - info.count();
      place(key, other._ownerships[slot].owner_hash, info, ids);
    }
  }
}

bool FrameTable::remove_entries_of(const void* owner) {
  const uint32_t owner_hash = hash_of(owner);
  const uint32_t removed_before = _removed_slots;
  for (uint32_t* link = &chain_of(owner_hash); *link != 0;) {
    const uint32_t slot = *link - 1;
    if (_ownerships[slot].owner_hash == owner_hash) {
      Atomic::store(&_slots[slot].key, uint64_t{removed_key});
      _removed_slots++;
      *link = _ownerships[slot].next_slot;
    } else {
      link = &_ownerships[slot].next_slot;
    }
  }
  return _removed_slots != removed_before;
}

} // namespace heapsampler
