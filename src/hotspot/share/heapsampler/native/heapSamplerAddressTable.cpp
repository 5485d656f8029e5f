// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderData.hpp"
#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapsampler/native/heapSamplerNativeThread.hpp"
#include "heapsampler/utilities/heapSamplerSpinLock.hpp"
#include "runtime/globals.hpp"
#include "runtime/os.hpp"
#include "utilities/align.hpp"
#include "utilities/powerOfTwo.hpp"

namespace heapsampler {

static Memory memory(Memory::samples);

// A link is the index of a sample in its stripe plus one, or 0 at the end of a chain.
class alignas(DEFAULT_PADDING_SIZE) AddressTable::Stripe {
  SpinLock _lock;
  uint32_t _metadata_count = 0;
  Blocks<NativeSample> _samples;

  // Gives the bucket of this address the bits of just the samples that it has now.
  void renew_filters(uintptr_t address) {
    uint64_t bucket = first_link(address);
    uint summary = 0;
    for (uint32_t link = first_link(address); link != 0; link = at(link - 1).next) {
      bucket |= bits_of(at(link - 1).address);
      summary |= summary_bits_of(at(link - 1).address);
    }
    Atomic::store(&_buckets[bucket_of(address)], bucket);
    Atomic::store(&_summaries[bucket_of(address)], (uint16_t)summary);
  }

  // Makes the link that leads to the sample at this index lead elsewhere.
  void relink(uint32_t index, uint32_t new_link) {
    const uintptr_t address = at(index).address;
    uint32_t link = first_link(address);
    if (link == index + 1) {
      return set_first_link(address, new_link);
    }
    while (at(link - 1).next != index + 1) {
      link = at(link - 1).next;
    }
    at(link - 1).next = new_link;
  }

  static void set_first_link(uintptr_t address, uint32_t link, uint64_t more_bits = 0) {
    volatile uint64_t* const bucket = &_buckets[bucket_of(address)];
    Atomic::store(bucket, (Atomic::load(bucket) >> 32 << 32) | more_bits | link);
  }

  static uint32_t first_link(uintptr_t address) { return (uint32_t)Atomic::load(&_buckets[bucket_of(address)]); }

public:
  Counts counts[NativeSample::tag_count] = {};

  Stripe() : _samples(memory) {}

  // Everything below needs one.
  class Locker : public StackObj {
    const NativeThread::Inside _inside;
    const SpinLock::Locker _locker;
  public:
    explicit Locker(Stripe& stripe) : _inside(), _locker(stripe._lock) {}
  };

  uint32_t length() const { return _samples.length(); }
  bool has_metadata() const { return _metadata_count > 0; }
  NativeSample& at(uint32_t index) const { return _samples[index]; }

  // The index of a sample at this address for which matches(sample) is true, or else length().
  template <typename F>
  uint32_t find(uintptr_t address, F matches) const {
    for (uint32_t link = first_link(address); link != 0; link = at(link - 1).next) {
      if (at(link - 1).address == address && matches(at(link - 1))) {
        return link - 1;
      }
    }
    return length();
  }

  bool add(NativeSample sample) {
    sample.next = first_link(sample.address);
    if (!_samples.append(sample)) {
      return false;
    }
    set_first_link(sample.address, length(), bits_of(sample.address));
    volatile uint16_t* const summary = &_summaries[bucket_of(sample.address)];
    Atomic::store(summary, (uint16_t)(Atomic::load(summary) | summary_bits_of(sample.address)));
    _metadata_count += sample.loader != nullptr;
    counts[sample.tag].live++;
    return true;
  }

  // The last sample fills the gap, so a pass from the end to the start misses none.
  void remove(uint32_t index, uint64_t Counts::* fate) {
    Counts& of_recording = counts[at(index).tag];
    of_recording.live--;
    (of_recording.*fate)++;
    _metadata_count -= at(index).loader != nullptr;
    relink(index, at(index).next);
    renew_filters(at(index).address);
    const uint32_t last = length() - 1;
    if (index < last) {
      at(index) = at(last);
      relink(last, index + 1);
    }
    _samples.remove_last();
    _samples.free_blocks(Blocks<NativeSample>::block_length / 4 /* spare */, 1);
  }

  // Meets the samples below `left`, but at most so many. Returns how many are left then.
  template <typename F>
  uint32_t remove_if(F is_gone, uint64_t Counts::* fate, uint32_t left = UINT32_MAX, uint32_t most = UINT32_MAX) {
    for (left = MIN2(left, length()); left > 0 && most > 0; most--) {
      if (is_gone(at(--left))) {
        remove(left, fate);
      }
    }
    return left;
  }

  void free_memory() {
    assert(length() == 0, "its buckets would lead nowhere");
    _samples.~Blocks();
    ::new (&_samples) Blocks<NativeSample>(memory);
  }
};

volatile uint64_t* AddressTable::_buckets = nullptr;
volatile uint16_t* AddressTable::_summaries = nullptr;
size_t AddressTable::_bucket_mask = 0;
AddressTable::Stripe* AddressTable::_stripes = nullptr;
volatile uint AddressTable::_stripe_count = 0;

// A stripe's lock is held for about a tenth of a millisecond at most while a pass goes over so many samples.
static const uint32_t slice_length = 4096;

static SpinLock members_lock;
static uint members = 0;

// If samples fill the whole limit, a chain has about ten.
static size_t bucket_count() { return round_down_power_of_2(clamp<size_t>(HeapSamplingMaxMemory / 512, 2 * K, 16 * M)); }
static size_t bucket_bytes() { return align_up(bucket_count() * (sizeof(uint64_t) + sizeof(uint16_t)), os::vm_page_size()); }

bool AddressTable::map() {
  // Each stripe has a block that is partly empty, so a small limit allows only a few.
  const uint count = (uint)round_down_power_of_2(clamp<size_t>(HeapSamplingMaxMemory / M, 4, 64));
  const size_t size = align_up(bucket_bytes() + count * sizeof(Stripe), os::vm_allocation_granularity());
  char* const start = os::reserve_memory(size, mtServiceability);
  if (start == nullptr) {
    return false;
  }
  if (!os::commit_memory(start, size, !ExecMem)) {
    os::release_memory(start, size);
    return false;
  }
  _buckets = (uint64_t*)start;
  _summaries = (uint16_t*)(_buckets + bucket_count());
  _bucket_mask = bucket_count() - 1;
  _stripes = (Stripe*)(start + bucket_bytes());
  for (uint i = 0; i < count; i++) {
    ::new (&_stripes[i]) Stripe();
  }
  Atomic::release_store(&_stripe_count, count);
  return true;
}

AddressTable::Stripe& AddressTable::stripe_of(uintptr_t address) {
  // Neighbours share a stripe, so two stripes never write to one line of the processor's cache.
  return _stripes[bucket_of(address) / DEFAULT_CACHE_LINE_SIZE & (_stripe_count - 1)];
}

bool AddressTable::join() {
  // Recordings start one at a time, so only one thread can be mapping.
  if (stripe_count() == 0 && !map()) {
    return false;
  }
  const SpinLock::Locker locker(members_lock);
  if (members++ == 0) {
    memory.count_mapped(bucket_bytes());
  }
  return true;
}

void AddressTable::leave(uint tag) {
  for (Stripe* stripe = _stripes; stripe < _stripes + _stripe_count; stripe++) {
    for (uint32_t left = UINT32_MAX; left > 0;) {
      const Stripe::Locker locker(*stripe);
      left = stripe->remove_if([&](NativeSample& sample) { return sample.tag == tag; }, &Counts::dropped, left, slice_length);
      if (left == 0) {
        stripe->counts[tag] = {};
      }
    }
  }
  const SpinLock::Locker locker(members_lock);
  if (--members == 0) {
    for (Stripe* stripe = _stripes; stripe < _stripes + _stripe_count; stripe++) {
      const Stripe::Locker stripe_locker(*stripe);
      stripe->free_memory();
    }
    os::disclaim_memory((char*)_buckets, bucket_bytes());
    memory.count_unmapped(bucket_bytes());
  }
}

void AddressTable::add(const NativeSample& sample, bool follows) {
  Stripe& stripe = stripe_of(sample.address);
  const Stripe::Locker locker(stripe);
  if (!follows || !stripe.add(sample)) {
    stripe.counts[sample.tag].dropped++;
  }
}

void AddressTable::set_site(const NativeSample& sample, uint32_t site) {
  if (may_hold(sample.address)) {
    Stripe& stripe = stripe_of(sample.address);
    const Stripe::Locker locker(stripe);
    const uint32_t index = stripe.find(sample.address, [&](NativeSample& other) { return other.serial == sample.serial && other.tag == sample.tag; });
    if (index < stripe.length()) {
      stripe.at(index).site = site;
    }
  }
}

uint32_t AddressTable::serial_at(uintptr_t address) {
  Stripe& stripe = stripe_of(address);
  const Stripe::Locker locker(stripe);
  const uint32_t index = stripe.find(address, [](NativeSample&) { return true; });
  return index < stripe.length() ? (uint32_t)stripe.at(index).serial : no_serial;
}

void AddressTable::remove(uintptr_t address, uint32_t serial) {
  // A program may free memory before it reads the errno of an earlier call.
  const int saved_errno = errno;
  {
    Stripe& stripe = stripe_of(address);
    const Stripe::Locker locker(stripe);
    const auto matches = [&](NativeSample& sample) { return serial == no_serial || sample.serial == serial; };
    for (uint32_t index; (index = stripe.find(address, matches)) < stripe.length();) {
      stripe.remove(index, &Counts::freed);
    }
  }
  errno = saved_errno;
}

void AddressTable::remove_unloaded_metadata() {
  const auto is_unloaded = [](NativeSample& sample) { return sample.loader != nullptr && sample.loader->is_unloading(); };
  for (uint i = 0; i < stripe_count(); i++) {
    for (uint32_t left = UINT32_MAX; left > 0;) {
      const Stripe::Locker locker(_stripes[i]);
      left = _stripes[i].has_metadata() ? _stripes[i].remove_if(is_unloaded, &Counts::freed, left, slice_length) : 0;
    }
  }
}

bool AddressTable::thin(Pass& pass, Filter& filter) {
  for (uint32_t budget = slice_length; budget > 0 && pass.stripe < _stripe_count;) {
    Stripe& stripe = _stripes[pass.stripe];
    const Stripe::Locker locker(stripe);
    const uint32_t before = MIN2(pass.left, stripe.length());
    pass.left = stripe.remove_if([&](NativeSample& sample) { return !filter.keeps(sample); }, &Counts::dropped, before, budget);
    budget -= before - pass.left;
    if (pass.left == 0) {
      pass = {pass.stripe + 1};
    }
  }
  return pass.stripe < _stripe_count;
}

AddressTable::Counts AddressTable::counts(uint tag) {
  Counts sum = {};
  for (Stripe* stripe = _stripes; stripe < _stripes + _stripe_count; stripe++) {
    const Stripe::Locker locker(*stripe);
    const Counts& part = stripe->counts[tag];
    sum = {sum.live + part.live, sum.freed + part.freed, sum.dropped + part.dropped};
  }
  return sum;
}

// In one go, since a copy in slices could meet a sample twice. A stripe has a 64th of the samples.
bool AddressTable::copy_stripe(uint index, uint tag, Blocks<NativeSample>& copy) {
  Stripe& stripe = _stripes[index];
  copy.truncate(0, copy.length() /* spare */);
  const Stripe::Locker locker(stripe);
  for (uint32_t i = 0; i < stripe.length(); i++) {
    if (stripe.at(i).tag == tag && !copy.append(stripe.at(i))) {
      return false;
    }
  }
  return true;
}

} // namespace heapsampler
