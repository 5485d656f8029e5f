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
// Every free in the process asks whether its address is a sample, and nearly always it is not. So each
// bucket is one word that answers that with no lock:
//
//   | 32 bits, of which each sample in the bucket sets two | the first sample of the bucket's chain |
//
// With 100,000 samples and the default memory limit, about one free in 200 looks further in vain.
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
  static uint _shift;
  static Stripe* _stripes;
  static volatile uint _stripe_count;

  static uint64_t hash_of(uintptr_t address) { return address * Hash::golden_ratio; }
  static size_t bucket_of(uintptr_t address) { return hash_of(address) >> _shift; }
  // These bits of the hash lie below those that choose the bucket.
  static uint64_t bits_of(uintptr_t address) { return UCONST64(1) << (32 + (hash_of(address) >> 30 & 31)) | UCONST64(1) << (32 + (hash_of(address) >> 35 & 31)); }

  static Stripe& stripe_of(uintptr_t address);
  static bool map();

public:
  // A recording joins before it samples, which fails if there is no memory. Leaving removes its samples.
  static bool join();
  static void leave(uint tag);

  // Never false for the address of a sample. Whoever frees memory has learnt its address from the thread that
  // added the sample, and so sees that thread's store. A recording must have joined at some time.
  static bool may_hold(uintptr_t address) {
    const uint64_t bits = bits_of(address);
    return (Atomic::load(&_buckets[bucket_of(address)]) & bits) == bits;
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
