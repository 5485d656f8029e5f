// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "runtime/globals.hpp"
#include "runtime/os.hpp"

namespace heapsampler {

// The limit is divided as follows. The figures are for the default of 64 MiB.
//
//   floors    9%  Each recording has 1% of its own, so that it can start, and locate a leak, when others
//                 have taken all the rest. There is one more floor for a restart.
//   pool     80%  Tables, frame caches and lanes take from it whatever they need beyond their floors.
//   samples   4%  They also get whatever the floors and the pool have not used, which is usually most.
//   gap       6%  Lets threads empty their lanes, and a recording start, while samples are being thinned.
//   spare     1%  For malloc's own headers, which no account sees.

static size_t percent(uint share) { return HeapSamplingMaxMemory / 100 * share; }

// The first block of each table takes some 100 KiB in all, and the rest holds a few hundred folded stacks.
static const size_t least_table_floor = 160 * K;
static const size_t floor_besides_tables = Memory::essentials_size + Memory::least_frame_cache;

static size_t floor_size()  { return MAX2(percent(1), floor_besides_tables + least_table_floor); }
static size_t table_floor() { return floor_size() - floor_besides_tables; }
static size_t floors_end()  { return percent(89); }
static size_t all_end()     { return percent(99); }

// Under a small limit there are fewer floors, so that a lone recording still has a third of it for its tables.
static size_t pool_size() { return floors_end() - MIN2((max_recordings + 1) * floor_size(), percent(55)); }

// The end of the pool is only for tables, and only for what Admission lets in.
static size_t reserve_size() { return pool_size() / 8; }

// A recording that starts, and a batch or two of samples from each of a few lanes, must fit the gap.
static size_t samples_end() { return all_end() - MAX2(percent(6), floor_besides_tables + 88 * K); }

// The tables must leave this much of the pool, or a sample would get slower once they have filled it.
// It is enough for 49,000 call sites, and for ten lanes.
static size_t promised_to(Memory::Use use) {
  return use == Memory::frame_caches ? pool_size() / 16 : use == Memory::lanes ? pool_size() / 40 : 0;
}

// Enough for a lane on each of 64 processors.
static size_t most_for_lanes() { return pool_size() / 6; }

// Enough for 196,000 call sites.
size_t Memory::largest_frame_cache() { return pool_size() / 5; }

volatile size_t Memory::_used_for[use_count] = {};
volatile size_t Memory::_taken_from_pool[use_count] = {};
volatile size_t Memory::_used = 0;

// What no thinning can free.
size_t Memory::permanent() {
  return Atomic::load(&_used_for[tables]) + Atomic::load(&_used_for[frame_caches]) + Atomic::load(&_used_for[lanes]) +
         Atomic::load(&_used_for[essentials]);
}

size_t Memory::room_for_samples() {
  return samples_end() - MIN2(permanent(), samples_end() - percent(2));
}

// How much of the pool is closed to other uses, once this use has taken `more`.
size_t Memory::claim_on_pool(Use use, size_t more) {
  return MAX2(Atomic::load(&_taken_from_pool[use]) + more, promised_to(use));
}

size_t Memory::pool_used() {
  return claim_on_pool(tables) + claim_on_pool(frame_caches) + claim_on_pool(lanes);
}

// How much this account takes from the pool when it has this size.
size_t Memory::beyond_floor(size_t size) const {
  switch (_use) {
    case tables:       return size - MIN2(size, table_floor());
    case frame_caches: return size - MIN2(size, size_t{least_frame_cache});
    case lanes:        return size;
    default:           return 0;
  }
}

bool Memory::may_grow(size_t bytes) const {
  if (_use == samples || _use == transient) {
    return true;
  }
  if (permanent() + bytes > floors_end() || (_use == lanes && Atomic::load(&_used_for[lanes]) + bytes > most_for_lanes())) {
    return false;
  }
  const size_t claim = claim_on_pool(_use);
  const size_t new_claim = claim_on_pool(_use, beyond_floor(size() + bytes) - beyond_floor(size()));
  return new_claim <= claim || pool_used() + (new_claim - claim) <= pool_size() - (_use == tables ? 0 : reserve_size());
}

// `bytes` wraps around for a refund. Returns what all accounts now use.
size_t Memory::charge(size_t bytes) {
  const size_t size = Atomic::add(&_size, bytes);
  if (_use == transient) {
    return 0;
  }
  Atomic::add(&_taken_from_pool[_use], beyond_floor(size) - beyond_floor(size - bytes));
  Atomic::add(&_used_for[_use], bytes);
  return Atomic::add(&_used, bytes);
}

void* Memory::allocate(size_t bytes) {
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

void Memory::free(void* memory, size_t bytes) {
  if (memory != nullptr) {
    os::free(memory);
    charge(0 - bytes);
  }
}

bool Memory::has_room() const {
  return pool_used() < pool_size() - reserve_size() || size() < table_floor() / 2;
}

// The second half of an account's floor is a reserve of its own.
double Memory::reserve_used() const {
  const double of_pool = 1 - ((double)pool_size() - (double)pool_used()) / (double)reserve_size();
  const double of_floor = (double)size() / (double)(table_floor() / 2) - 1;
  return clamp(MIN2(of_pool, of_floor), 0.0, 1.0);
}

bool Memory::samples_are_tight() {
  return Atomic::load(&_used_for[samples]) > room_for_samples();
}

bool Memory::samples_are_overflowing() {
  return Atomic::load(&_used_for[samples]) > room_for_samples() + (all_end() - samples_end()) / 4;
}

bool Memory::samples_have_plenty() {
  return Atomic::load(&_used_for[samples]) <= room_for_samples() / 4;
}

static Memory essential_memory(Memory::essentials);

void* EssentialObj::operator new(size_t bytes) throw() {
  return essential_memory.allocate(bytes);
}

void EssentialObj::operator delete(void* memory, size_t bytes) {
  essential_memory.free(memory, bytes);
}

} // namespace heapsampler
