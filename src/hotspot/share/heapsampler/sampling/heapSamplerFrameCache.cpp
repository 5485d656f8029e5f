// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"
#include "utilities/align.hpp"

void HeapSampler::FrameCache::Table::add(const Entry& entry) {
  size_t i = home_of(entry.key);
  while (_entries[i].key != 0) {
    i = (i + 1) & (capacity() - 1);
  }
  _entries[i] = entry;
}

HeapSampler::FrameCache::FrameCache(Memory& memory) :
  _first_entries(),
  _first_pool(),
  _memory(memory),
  _grown(nullptr),
  _pool(_first_pool),
  _pool_length(pool_margin),
  _pool_capacity(first_pool_capacity),
  _table(_first_entries, first_capacity),
  _count(0),
  _is_exhausted(false) {}

HeapSampler::FrameCache::~FrameCache() {
  _memory.free(_grown, grown_bytes(_table.capacity()));
  free_pool();
}

void HeapSampler::FrameCache::free_pool() {
  if (_pool != _first_pool) {
    _memory.free(_pool, _pool_capacity * sizeof(uint32_t));
  }
}

bool HeapSampler::FrameCache::grow_table() {
  const Table old = _table;
  void* const grown = _memory.allocate_zeroed<char>(grown_bytes(old.capacity() * 2));
  if (grown == nullptr) {
    return false;
  }
  _table = Table((Entry*)align_up(grown, DEFAULT_CACHE_LINE_SIZE), old.capacity() * 2);
  for (size_t i = 0; i < old.capacity(); i++) {
    if (old._entries[i].key != 0) {
      _table.add(old._entries[i]);
    }
  }
  _memory.free(_grown, grown_bytes(old.capacity()));
  _grown = grown;
  return true;
}

// By enough for any step.
bool HeapSampler::FrameCache::grow_pool() {
  const uint32_t capacity = _pool_capacity * 2;
  uint32_t* const pool = capacity > _pool_capacity ? (uint32_t*)_memory.allocate(capacity * sizeof(uint32_t)) : nullptr;
  if (pool == nullptr) {
    return false;
  }
  memcpy(pool, _pool, _pool_length * sizeof(uint32_t));
  free_pool();
  _pool = pool;
  _pool_capacity = capacity;
  return true;
}

bool HeapSampler::FrameCache::make_room(uint pooled_ids) {
  _is_exhausted = _is_exhausted || (_count >= _table.capacity() / 4 * 3 && !grow_table()) ||
                  (_pool_length + pooled_ids > _pool_capacity && !grow_pool());
  return !_is_exhausted;
}

HeapSampler::Step HeapSampler::FrameCache::add(uint64_t key, Step step, const uint32_t* ids) {
  assert(step.bits() != 0, "would look absent");
  if (!make_room(step.count())) {
    return step.uncached();
  }
  if (step.count() > 0) {
    for (uint i = step.count(); i > 0; i--) {
      _pool[_pool_length++] = ids[i - 1];
    }
    step = step.with_value(_pool_length);
  }
  _table.add({key, step});
  _count++;
  return step;
}

uint32_t HeapSampler::FrameCache::add_id(uint64_t key, uint32_t id) {
  if (id != Names::other && make_room(0)) {
    _table.add({key, Step::of_id(id)});
    _count++;
  }
  return id;
}

void HeapSampler::FrameCache::clear() {
  if (_count > 0) {
    memset((void*)_table._entries, 0, _table.capacity() * sizeof(Entry));
  }
  _count = 0;
  _pool_length = pool_margin;
  _is_exhausted = false;
}
