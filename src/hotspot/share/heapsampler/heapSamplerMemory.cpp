// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heapSamplerMemory.hpp"
#include "runtime/globals.hpp"
#include "runtime/os.hpp"

// Shares of the limit, in percent. The gap above samples_end lets threads empty their
// lanes while one of them thins the samples.
static const uint caches_share = 12;
static const uint newcomer_share = 3;
static const uint reserve_start = 72;
static const uint reserve_end = 84;
static const uint samples_end = 93;
static const uint all_end = 99;

volatile size_t HeapSampler::Memory::_used_for[use_count] = {};
volatile size_t HeapSampler::Memory::_used = 0;

size_t HeapSampler::Memory::percent(uint share) {
  return HeapSamplingMaxMemory / 100 * share;
}

size_t HeapSampler::Memory::permanent() {
  return Atomic::load(&_used_for[tables]) + Atomic::load(&_used_for[caches]) + Atomic::load(&_used_for[essentials]);
}

size_t HeapSampler::Memory::room_for_samples() {
  return percent(samples_end) - MIN2(permanent(), percent(reserve_end));
}

bool HeapSampler::Memory::may_grow(size_t bytes) const {
  if (_use == caches && Atomic::load(&_used_for[caches]) + bytes > percent(caches_share)) {
    return false;
  }
  return _use == samples || permanent() + bytes <= percent(_use == caches ? reserve_start : reserve_end);
}

bool HeapSampler::Memory::charge(size_t bytes) {
  if (_use != transient && !may_grow(bytes)) {
    return false;
  }
  Atomic::add(&_size, bytes);
  if (_use == transient) {
    return true;
  }
  Atomic::add(&_used_for[_use], bytes);
  if (Atomic::add(&_used, bytes) > percent(all_end)) {
    refund(bytes);
    return false;
  }
  return true;
}

void HeapSampler::Memory::refund(size_t bytes) {
  Atomic::sub(&_size, bytes);
  if (_use != transient) {
    Atomic::sub(&_used_for[_use], bytes);
    Atomic::sub(&_used, bytes);
  }
}

void* HeapSampler::Memory::allocate(size_t bytes) {
  if (charge(bytes)) {
    if (void* const memory = os::malloc(bytes, _use == transient ? mtServiceability : mtHeapSampler)) {
      return memory;
    }
    refund(bytes);
  }
  set_ran_short();
  return nullptr;
}

void HeapSampler::Memory::free(void* memory, size_t bytes) {
  if (memory != nullptr) {
    os::free(memory);
    refund(bytes);
  }
}

bool HeapSampler::Memory::has_room() const {
  // A recording that starts after another has filled the tables still gets a small share.
  return permanent() < percent(size() < percent(newcomer_share) ? reserve_end - newcomer_share : reserve_start);
}

double HeapSampler::Memory::reserve_used() {
  const double used = (double)permanent() - (double)percent(reserve_start);
  return clamp(used / (double)percent(reserve_end - reserve_start), 0.0, 1.0);
}

bool HeapSampler::Memory::samples_are_tight() {
  return Atomic::load(&_used_for[samples]) > room_for_samples();
}

bool HeapSampler::Memory::samples_are_relieved() {
  return Atomic::load(&_used_for[samples]) <= room_for_samples() / 4 * 3;
}

bool HeapSampler::Memory::samples_have_plenty() {
  return Atomic::load(&_used_for[samples]) <= room_for_samples() / 4;
}
