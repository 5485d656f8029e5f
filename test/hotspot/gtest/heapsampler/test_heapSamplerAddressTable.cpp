// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapSamplerDice.hpp"
#include "unittest.hpp"

using namespace heapsampler;

// Neighbours share a bucket, so these make chains of up to 32.
static const uint32_t place_count = 20000;
static uintptr_t address_of(uint32_t place) { return 0x10000 + 8 * (uintptr_t)place; }

// The site says which place it is, and the serial is never 0.
static NativeSample sample_at(uint32_t place, uint tag, uint32_t serial) {
  NativeSample sample = {address_of(place), nullptr, 8};
  sample.tag = tag;
  sample.serial = serial;
  sample.site = place;
  return sample;
}

// Calls f(sample) for each live sample of the recording.
template <typename F>
static void for_each_sample(uint tag, F f) {
  Memory memory(Memory::transient);
  Blocks<NativeSample> copy(memory);
  for (uint stripe = 0; stripe < AddressTable::stripe_count(); stripe++) {
    ASSERT_TRUE(AddressTable::copy_stripe(stripe, tag, copy));
    copy.for_each(f);
  }
}

TEST_VM(HeapSamplerAddressTable, agrees_with_a_plain_array_and_gives_its_memory_back) {
  const size_t used_before = Memory::used();
  ASSERT_TRUE(AddressTable::join());
  static uint32_t serials[place_count]; // 0 where there is no sample
  memset(serials, 0, sizeof(serials));
  HeapSamplerDice dice;
  AddressTable::Counts expected = {};
  for (uint32_t step = 1; step <= 10 * place_count; step++) {
    const uint32_t place = dice.below(place_count);
    if (serials[place] == 0) {
      ASSERT_EQ(uint32_t{AddressTable::no_serial}, AddressTable::serial_at(address_of(place)));
      AddressTable::add(sample_at(place, 0, serials[place] = step), true /* follows */);
      expected.live++;
      continue;
    }
    ASSERT_TRUE(AddressTable::may_hold(address_of(place)));
    AddressTable::remove(address_of(place), step); // another allocation's, so nothing happens
    ASSERT_EQ(serials[place], AddressTable::serial_at(address_of(place)));
    AddressTable::remove(address_of(place));
    serials[place] = 0;
    expected.live--;
    expected.freed++;
  }
  EXPECT_EQ(expected.live, AddressTable::counts(0).live);
  EXPECT_EQ(expected.freed, AddressTable::counts(0).freed);
  for_each_sample(0, [&](const NativeSample& sample) {
    EXPECT_EQ(serials[sample.site], (uint32_t)sample.serial);
    expected.live--;
  });
  EXPECT_EQ(0u, expected.live);

  AddressTable::leave(0);
  EXPECT_EQ(used_before, Memory::used());
  for (uint32_t place = 0; place < place_count; place++) {
    ASSERT_FALSE(AddressTable::may_hold(address_of(place)));
  }
}

TEST_VM(HeapSamplerAddressTable, a_pass_in_slices_misses_no_sample_while_others_are_freed) {
  struct DropFirstRecording : AddressTable::Filter {
    bool keeps(NativeSample& sample) override { return sample.tag != 0; }
  } filter;
  const uint tags[] = {0, 1};
  for (const uint tag : tags) {
    ASSERT_TRUE(AddressTable::join());
    for (uint32_t place = 0; place < place_count; place++) {
      AddressTable::add(sample_at(place, tag, 1), true /* follows */);
    }
  }
  HeapSamplerDice dice;
  uint slices = 0;
  for (AddressTable::Pass pass; AddressTable::thin(pass, filter); slices++) {
    for (int i = 0; i < 500; i++) {
      AddressTable::remove(address_of(dice.below(place_count)));
    }
  }
  EXPECT_GT(slices, 3u);
  EXPECT_EQ(0u, AddressTable::counts(0).live);
  EXPECT_EQ(0u, AddressTable::counts(1).dropped);
  for (const uint tag : tags) {
    EXPECT_EQ(place_count, AddressTable::counts(tag).taken());
    AddressTable::leave(tag);
  }
}
