// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerFrameCache.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/mutexLocker.hpp"

namespace heapsampler {

static const uint32_t first_capacity = 512;

// Copying a table of this size takes about half a millisecond. A larger one would hold up the program, so its
// successor starts empty. That also drops the entries of code that is no longer run.
static const uint32_t largest_to_copy = 32 * K;

FrameCache::FrameCache() :
  _version(0),
  _lock(Rank::frame_cache(), "HeapSamplerFrameCache_lock"),
  _memory(Memory::frame_caches),
  _current(nullptr),
  _current_readers(0),
  _is_full(false),
  _retired(),
  _retired_count(0) {
  assert(FrameTable::bytes_for(first_capacity) <= Memory::least_frame_cache, "must fit a recording's floor");
}

FrameCache::~FrameCache() {
  assert(_current_readers == 0 && _retired_count == 0, "the readers go first");
  if (_current != nullptr) {
    FrameTable::destroy(_memory, _current);
  }
}

// The version is always even, so that an odd one can mark a Reader as out of date.
void FrameCache::announce_change() {
  assert_lock_strong(&_lock);
  Atomic::release_store(&_version, _version + 2);
}

// Null if there is no memory.
FrameTable* FrameCache::create_successor(const FrameTable& full) {
  const uint32_t doubled = full.capacity() * 2;
  const bool should_grow = !full.is_mostly_removed() && FrameTable::bytes_for(doubled) <= Memory::largest_frame_cache();
  FrameTable* const successor = FrameTable::create(_memory, should_grow ? doubled : full.capacity());
  // Otherwise the successor would be full again at once.
  const bool leaves_room = should_grow || full.is_mostly_removed();
  if (successor != nullptr && leaves_room && full.capacity() <= largest_to_copy) {
    successor->add_all(full);
  }
  return successor;
}

// With no memory for a successor there is no current table, until release() can use the retired one again.
void FrameCache::replace_full_table() {
  assert_lock_strong(&_lock);
  for (Retired& place : _retired) {
    if (place.table == nullptr) {
      // The extra reader lets release() deal with a table that no lane holds.
      place = {_current, _current_readers + 1};
      Atomic::inc(&_retired_count);
      Atomic::store(&_current, create_successor(*place.table));
      _current_readers = 0;
      _is_full = false;
      announce_change();
      return release(place.table);
    }
  }
}

void FrameCache::release(FrameTable* table) {
  assert_lock_strong(&_lock);
  if (table == _current) {
    _current_readers--;
    return;
  }
  Retired* retired = _retired;
  while (retired->table != table) {
    retired++;
  }
  if (--retired->readers > 0) {
    return;
  }
  *retired = {};
  Atomic::dec(&_retired_count);
  bool is_largest = true;
  for (const Retired& other : _retired) {
    is_largest &= other.table == nullptr || other.table->capacity() <= table->capacity();
  }
  if (_current == nullptr && is_largest) {
    // Freed memory would go to the recording's tables, and never come back.
    table->clear();
    Atomic::store(&_current, table);
  } else {
    FrameTable::destroy(_memory, table);
  }
}

void FrameCache::remove_entries_of(const void* owner) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  // Retired tables need no care, since their Readers catch up before they next look.
  if (_current != nullptr && _current->remove_entries_of(owner)) {
    announce_change();
  }
}

static const uint out_of_date = 1;

FrameCache::Reader::Reader(FrameCache& cache) : _cache(cache), _version(out_of_date), _ids(nullptr), _table(nullptr) {}

void FrameCache::Reader::let_go() {
  if (_table != nullptr) {
    MutexLocker ml(&_cache._lock, Mutex::_no_safepoint_check_flag);
    _cache.release(_table);
  }
  _table = nullptr;
  _view = FrameTable::View();
  _version = out_of_date;
}

void FrameCache::Reader::catch_up() {
  let_go();
  MutexLocker ml(&_cache._lock, Mutex::_no_safepoint_check_flag);
  if (_cache._is_full) {
    _cache.replace_full_table();
  }
  if (_cache._current == nullptr && _cache._retired_count == 0) {
    Atomic::store(&_cache._current, FrameTable::create(_cache._memory, first_capacity));
  }
  _table = _cache._current;
  if (_table != nullptr) {
    _cache._current_readers++;
    _view = _table->view();
    _ids = _table->ids();
    // A full table that could not be replaced yet is worth another try at the next walk.
    _version = _cache._is_full ? out_of_date : _cache._version;
  }
}

FrameInfo FrameCache::Reader::add(uint64_t key, const void* owner, FrameInfo info, const uint32_t* ids) {
  MutexLocker ml(&_cache._lock, Mutex::_no_safepoint_check_flag);
  if (_table == nullptr || _table != _cache._current) {
    return info.uncached();
  }
  const FrameInfo added_meanwhile = _view.find(key);
  if (added_meanwhile.exists()) {
    return added_meanwhile;
  }
  if (_table->has_room_for(info)) {
    return _table->add(key, owner, info, ids);
  }
  if (!_cache._is_full) {
    _cache._is_full = true;
    _cache.announce_change();
  }
  return info.uncached();
}

} // namespace heapsampler
