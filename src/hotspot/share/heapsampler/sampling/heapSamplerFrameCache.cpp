// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "utilities/align.hpp"

HeapSampler::FrameCache::FrameCache(Memory& memory) :
  _memory(memory),
  _pool(memory),
  _grown(nullptr),
  _entries(_first_entries),
  _capacity_bits(first_capacity_bits),
  _count(0),
  _first_entries() {}

HeapSampler::FrameCache::~FrameCache() {
  _memory.free(_grown, grown_bytes(_capacity_bits));
}

bool HeapSampler::FrameCache::grow() {
  void* const grown = _memory.allocate_zeroed<char>(grown_bytes(_capacity_bits + 1));
  if (grown == nullptr) {
    return false;
  }
  const Entry* const old_entries = _entries;
  const size_t old_capacity = capacity();
  _entries = (Entry*)align_up(grown, DEFAULT_CACHE_LINE_SIZE);
  _capacity_bits++;
  for (size_t i = 0; i < old_capacity; i++) {
    if (old_entries[i].key != 0) {
      *place_of(old_entries[i].key) = old_entries[i];
    }
  }
  _memory.free(_grown, grown_bytes(_capacity_bits - 1));
  _grown = grown;
  return true;
}

const HeapSampler::FrameCache::Entry* HeapSampler::FrameCache::add(Entry entry, const uint32_t* ids) {
  if (_count >= capacity() / 2 && !grow()) {
    clear();
  }
  uint32_t* place = entry.ids;
  if (entry.count > Entry::inline_ids) {
    place = _pool.extend(entry.count);
    if (place == nullptr) {
      return nullptr;
    }
    entry.ids[0] = _pool.length() - entry.count;
  }
  memcpy(place, ids, entry.count * sizeof(uint32_t));
  _count++;
  return &(*place_of(entry.key) = entry);
}

void HeapSampler::FrameCache::clear() {
  if (_count > 0) {
    memset((void*)_entries, 0, capacity() * sizeof(Entry));
    _pool.truncate(0, Blocks<uint32_t>::block_length);
    _count = 0;
  }
}
