// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERADDRESSTABLE_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERADDRESSTABLE_HPP

#include "heapsampler/native/heapSamplerNativeSample.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "memory/allStatic.hpp"
#include "runtime/atomic.hpp"

namespace heapsampler {

// The live samples of all native recordings, by address. Any thread may use it, in any state.
//
// Every free in the process asks whether its address is a sample, and nearly always it is not. Two filters
// answer that with no lock. Each bucket has two bytes in the first, which is small enough to stay in the processor's
// cache, and a word in the second:
//
//   summary   | 16 bits, of which each sample in the bucket sets two |
//   bucket    | 32 bits, of which each sets two others | the first sample of the bucket's chain |
//
// With 100,000 samples and the default memory limit, about one free in 50 passes the first in vain, and few of those the second.
// The buckets are divided into stripes, each with a lock and a dense array of its samples.
class AddressTable : AllStatic {
public:
  // What has become of one recording's samples.
  struct Counts {
    uint64_t live;
    uint64_t freed;
    uint64_t dropped;

    uint64_t taken() const { return live + freed + dropped; }
  };

  // Where a pass over all samples stands. It may meet a sample twice, but misses none that was there before it.
  struct Pass {
    uint stripe = 0;
    uint32_t left = UINT32_MAX;
  };

  class Filter {
  public:
    // It runs under a stripe's lock, and may change the sample's level.
    virtual bool keeps(NativeSample& sample) = 0;
  };

  static const uint32_t no_serial = UINT32_MAX;

private:
  class Stripe;

  // These are set once. The buckets are never unmapped, so a late hook can always read them.
  static volatile uint64_t* _buckets;
  static volatile uint16_t* _summaries;
  static size_t _bucket_mask;
  static Stripe* _stripes;
  static volatile uint _stripe_count;

  // Each 64 KiB of addresses gets a run of buckets, so memory that is used together has its summaries together.
  static size_t bucket_of(uintptr_t address) { return (((address >> 16) * Hash::golden_ratio >> 40) + (address >> 8 & 255)) & _bucket_mask; }

  static uint64_t hash_of(uintptr_t address) { return address * Hash::golden_ratio; }
  // Two of 2^width bits, which are chosen by the hash's bits from `first` upwards.
  static uint64_t two_bits(uintptr_t address, int first, int width) {
    const uint64_t choice = hash_of(address) >> first;
    return UCONST64(1) << (choice & right_n_bits(width)) | UCONST64(1) << (choice >> width & right_n_bits(width));
  }
  static uint16_t summary_bits_of(uintptr_t address) { return (uint16_t)two_bits(address, 56, 4); }
  static uint64_t bits_of(uintptr_t address) { return two_bits(address, 46, 5) << 32; }

  static Stripe& stripe_of(uintptr_t address);
  static bool map();

public:
  // A recording joins before it samples, which fails if there is no memory. Leaving removes its samples.
  static bool join();
  static void leave(uint tag);

  // Never false for the address of a sample. Whoever frees memory has learnt its address from the thread that
  // added the sample, and so sees that thread's store. A recording must have joined at some time.
  static bool may_hold(uintptr_t address) {
    const size_t bucket = bucket_of(address);
    return (~Atomic::load(&_summaries[bucket]) & summary_bits_of(address)) == 0 && (~Atomic::load(&_buckets[bucket]) & bits_of(address)) == 0;
  }

  // A sample that is not to be followed, or finds no memory, counts as dropped.
  static void add(const NativeSample& sample, bool follows);
  // Does nothing if the sample is gone.
  static void set_site(const NativeSample& sample, uint32_t site);

  // Of the samples at this address, or no_serial if there are none.
  static uint32_t serial_at(uintptr_t address);
  // With a serial, only the samples that have it.
  static void remove(uintptr_t address, uint32_t serial = no_serial);
  static void remove_unloaded_metadata();

  // Goes on for one slice, and drops the samples that the filter does not keep. False once the pass is finished.
  static bool thin(Pass& pass, Filter& filter);

  static Counts counts(uint tag);

  // A reader copies one stripe at a time. False if there is no memory.
  static uint stripe_count() { return Atomic::load_acquire(&_stripe_count); }
  static bool copy_stripe(uint stripe, uint tag, Blocks<NativeSample>& copy);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERADDRESSTABLE_HPP
