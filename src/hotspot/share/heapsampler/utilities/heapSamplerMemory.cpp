// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "runtime/globals.hpp"
#include "runtime/os.hpp"

// The limit is divided as follows.
//
//   floors   Each recording has a little of its own, so that it can start, and locate a leak,
//            when others have taken all the rest. There is one more for a restart.
//   pool     For tables beyond their floor, and for caches. Its last eighth is the reserve.
//   samples  What the above leave, but for a gap that lets threads empty their lanes, and a
//            recording start, while the samples are being thinned.

static const size_t essentials_size = HeapSampler::Memory::essentials_size;
static const size_t least_floor = essentials_size + 160 * K;

static size_t percent(uint share) { return HeapSamplingMaxMemory / 100 * share; }
static size_t floor_size()        { return MAX2(percent(1), least_floor); }
static size_t table_floor()       { return floor_size() - essentials_size; }
static size_t floors_end()        { return percent(89); }
static size_t pool_size()         { return floors_end() - MIN2((HeapSampler::max_recordings + 1) * floor_size(), percent(55)); }
static size_t reserve_size()      { return pool_size() / 8; }
static size_t caches_size()       { return pool_size() / 7; }
static size_t all_end()           { return percent(99); }
static size_t samples_end()       { return all_end() - MAX2(percent(6), essentials_size + 88 * K); }

volatile size_t HeapSampler::Memory::_used_for[use_count] = {};
volatile size_t HeapSampler::Memory::_pool_used = 0;
volatile size_t HeapSampler::Memory::_used = 0;

size_t HeapSampler::Memory::permanent() {
  return Atomic::load(&_used_for[tables]) + Atomic::load(&_used_for[caches]) + Atomic::load(&_used_for[essentials]);
}

size_t HeapSampler::Memory::room_for_samples() {
  return samples_end() - MIN2(permanent(), samples_end() - percent(2));
}

// How much of the pool this account takes when it has this size.
size_t HeapSampler::Memory::in_pool(size_t size) const {
  return _use == caches ? size : _use == tables ? size - MIN2(size, table_floor()) : 0;
}

bool HeapSampler::Memory::may_grow(size_t bytes) const {
  if (_use == samples || _use == transient) {
    return true;
  }
  if (_use == caches && Atomic::load(&_used_for[caches]) + bytes > caches_size()) {
    return false;
  }
  const size_t from_pool = in_pool(size() + bytes) - in_pool(size());
  const size_t pool_end = pool_size() - (_use == caches ? reserve_size() : 0);
  return permanent() + bytes <= floors_end() && (from_pool == 0 || Atomic::load(&_pool_used) + from_pool <= pool_end);
}

// `bytes` wraps around for a refund. Returns what all accounts now use.
size_t HeapSampler::Memory::charge(size_t bytes) {
  const size_t size = Atomic::add(&_size, bytes);
  if (_use == transient) {
    return 0;
  }
  Atomic::add(&_pool_used, in_pool(size) - in_pool(size - bytes));
  Atomic::add(&_used_for[_use], bytes);
  return Atomic::add(&_used, bytes);
}

void* HeapSampler::Memory::allocate(size_t bytes) {
  if (may_grow(bytes)) {
    void* const memory = charge(bytes) > all_end() ? nullptr : os::malloc(bytes, _use == transient ? mtServiceability : mtHeapSampler);
    if (memory != nullptr) {
      return memory;
    }
    charge(0 - bytes);
  }
  set_ran_short();
  return nullptr;
}

void HeapSampler::Memory::free(void* memory, size_t bytes) {
  if (memory != nullptr) {
    os::free(memory);
    charge(0 - bytes);
  }
}

bool HeapSampler::Memory::has_room() const {
  return Atomic::load(&_pool_used) < pool_size() - reserve_size() || size() < table_floor() / 2;
}

// The second half of an account's floor is a reserve of its own.
double HeapSampler::Memory::reserve_used() const {
  const double of_pool = 1 - ((double)pool_size() - (double)Atomic::load(&_pool_used)) / (double)reserve_size();
  const double of_floor = (double)size() / (double)(table_floor() / 2) - 1;
  return clamp(MIN2(of_pool, of_floor), 0.0, 1.0);
}

bool HeapSampler::Memory::samples_are_tight() {
  return Atomic::load(&_used_for[samples]) > room_for_samples();
}

bool HeapSampler::Memory::samples_are_overflowing() {
  return Atomic::load(&_used_for[samples]) > room_for_samples() + (all_end() - samples_end()) / 4;
}

bool HeapSampler::Memory::samples_have_plenty() {
  return Atomic::load(&_used_for[samples]) <= room_for_samples() / 4;
}
