// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERALLOCATIONS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERALLOCATIONS_HPP

#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapsampler/native/heapSamplerNativeThread.hpp"
#include "memory/allStatic.hpp"
#include "runtime/atomic.hpp"

namespace heapsampler {

// What every hook for native memory tells. Any thread may call these, and none of them waits for a safepoint.
//
// A thread keeps one distance to its next sample, drawn for the least rate of all recordings. A recording
// with a higher rate keeps only some of those samples; see Statistics::stays().
class Allocations : AllStatic {
  static volatile uint64_t _rate_plus_one; // 0 would match a thread that has drawn nothing

  static void reach_sample_point(NativeThread& thread, uintptr_t address, size_t bytes, uint source, ClassLoaderData* loader);

public:
  // See OpenRecordings::least_rate().
  static void set_rate(uint64_t rate);

  // The thread must be Inside. The address is 0 if the allocation failed. source() is seldom needed.
  template <typename F>
  ALWAYSINLINE static void allocated(NativeThread& thread, uintptr_t address, size_t bytes, F source, ClassLoaderData* loader = nullptr) {
    assert(thread.is_inside, "a sample may allocate");
    if (address == 0) {
      return;
    }
    // A sample that still has this address was freed in a way that no hook sees. So that is no lasting false leak.
    if (AddressTable::may_hold(address)) {
      AddressTable::remove(address);
    }
    thread.distance -= (int64_t)bytes;
    if (thread.distance < 0 || thread.rate_plus_one != Atomic::load(&_rate_plus_one)) {
      reach_sample_point(thread, address, bytes, source(), loader);
    }
  }

  // It must come first, since another thread may get the address the moment that it is free.
  ALWAYSINLINE static void before_free(uintptr_t address) {
    if (AddressTable::may_hold(address) && !NativeThread::current().is_inside) {
      AddressTable::remove(address);
    }
  }

  // Counts as a free and a new allocation. reallocate() does the work, and gives the new address.
  template <typename R, typename F>
  static uintptr_t reallocate(NativeThread& thread, uintptr_t old_address, size_t bytes, R reallocate, F source) {
    // If it fails, the old memory stays. If not, its address may be another thread's sample by the time that is known.
    const uint32_t serial = AddressTable::may_hold(old_address) ? AddressTable::serial_at(old_address) : AddressTable::no_serial;
    const uintptr_t address = reallocate();
    if (serial != AddressTable::no_serial && (address != 0 || bytes == 0)) {
      AddressTable::remove(old_address, serial);
    }
    allocated(thread, address, bytes, source);
    return address;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERALLOCATIONS_HPP
