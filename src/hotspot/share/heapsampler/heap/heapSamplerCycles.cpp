// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerCycles.hpp"
#include "runtime/os.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

volatile uint32_t Cycles::_last_begun = 0;
volatile uint32_t Cycles::_last_whole_heap = 0;
Cycle Cycles::_running[2] = {};
bool Cycles::_is_in_pause = false;
Collection Cycles::_kind_of_pause = Collection::young;

void Cycles::begin(Collection kind) {
  assert_at_safepoint();
  Atomic::store(&_last_begun, MAX2(last_begun() + 1, 1u));
  running(kind) = {last_begun(), os::javaTimeMillis(), os::javaTimeNanos()};
}

void Cycles::enter_pause(Collection kind) {
  assert_at_safepoint();
  _is_in_pause = true;
  _kind_of_pause = kind;
}

} // namespace heapsampler
