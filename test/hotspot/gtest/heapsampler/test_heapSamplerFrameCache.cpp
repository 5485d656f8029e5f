// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerFrameCache.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "runtime/globals.hpp"
#include "utilities/autoRestore.hpp"
#include "unittest.hpp"

using namespace heapsampler;

// Made-up call sites, numbered from 0. Each four in a row have one owner, and each has two frames.
class HeapSamplerFrameCache : public ::testing::Test {
protected:
  static uint64_t key_of(uint site) { return 0x10000 + site * 5; }
  static const void* owner_of(uint site) { return (const void*)(uintptr_t)(0x1000 + site / 4 * 64); }

  static FrameInfo add(FrameCache::Reader& reader, uint site) {
    const uint32_t ids[] = {site, site + 1};
    return reader.add(key_of(site), owner_of(site), FrameInfo(FrameInfo::Kind::ordinary, 2), ids);
  }

  static bool is_right(const FrameCache::Reader& reader, FrameInfo info, uint site) {
    return info.count() == 2 && reader.end_of_ids(info)[-2] == site && reader.end_of_ids(info)[-1] == site + 1;
  }

  static bool knows(const FrameCache::Reader& reader, uint site) { return is_right(reader, reader.view().find(key_of(site)), site); }

  // As walks do. Returns the site at which the table was full.
  static uint fill(FrameCache::Reader& reader, uint first) {
    reader.catch_up();
    uint site = first;
    while (!add(reader, site).is_uncached()) {
      site++;
    }
    return site;
  }
};

TEST_VM_F(HeapSamplerFrameCache, one_lane_finds_what_another_has_added) {
  FrameCache cache;
  FrameCache::Reader one(cache);
  FrameCache::Reader other(cache);
  one.catch_up();
  other.catch_up();
  const FrameInfo added = add(one, 7);
  EXPECT_TRUE(other.is_up_to_date());
  EXPECT_TRUE(knows(other, 7));
  EXPECT_FALSE(knows(other, 8));
  EXPECT_EQ(added.bits(), add(other, 7).bits());
}

TEST_VM_F(HeapSamplerFrameCache, freeing_an_owner_removes_its_entries_alone) {
  FrameCache cache;
  FrameCache::Reader reader(cache);
  const uint count = fill(reader, 0);
  reader.catch_up(); // the owners must outlast the growth
  cache.remove_entries_of(owner_of(count + 100));
  EXPECT_TRUE(reader.is_up_to_date());
  for (uint site = 0; site < count; site += 8) {
    cache.remove_entries_of(owner_of(site));
  }
  EXPECT_FALSE(reader.is_up_to_date());
  reader.catch_up();
  for (uint site = 0; site < count; site++) {
    ASSERT_EQ(site % 8 >= 4, knows(reader, site)) << site;
  }

  const uint32_t new_meaning = 99;
  reader.add(key_of(0), owner_of(0), FrameInfo(FrameInfo::Kind::ordinary, 1), &new_meaning);
  EXPECT_EQ(new_meaning, reader.end_of_ids(reader.view().find(key_of(0)))[-1]);
}

TEST_VM_F(HeapSamplerFrameCache, a_retired_table_lasts_until_its_last_reader_lets_go) {
  const size_t used_before = Memory::used();
  {
    FrameCache cache;
    FrameCache::Reader idle(cache);
    FrameCache::Reader busy(cache);
    idle.catch_up();
    const FrameInfo waiting = add(idle, 0);
    fill(busy, 1);
    busy.catch_up();
    EXPECT_TRUE(idle.has_retired_table());
    EXPECT_TRUE(is_right(idle, waiting, 0));
    EXPECT_TRUE(add(idle, 5000).is_uncached());
    const size_t with_both = Memory::used();
    idle.let_go();
    EXPECT_FALSE(cache.has_retired_tables());
    EXPECT_LT(Memory::used(), with_both);
  }
  EXPECT_EQ(used_before, Memory::used());
}

TEST_VM_F(HeapSamplerFrameCache, code_that_comes_and_goes_does_not_make_it_grow) {
  FrameCache cache;
  FrameCache::Reader reader(cache);
  reader.catch_up();
  const size_t used_at_first = Memory::used();
  for (uint site = 0; site < 20000; site += 4) {
    reader.catch_up();
    add(reader, site);
    cache.remove_entries_of(owner_of(site));
  }
  EXPECT_EQ(used_at_first, Memory::used());
}

TEST_VM_F(HeapSamplerFrameCache, it_keeps_its_memory_when_the_tables_have_taken_all_the_rest) {
  AutoModifyRestore<size_t> limit(HeapSamplingMaxMemory, 4 * M);
  Memory tables(Memory::tables);
  Blocks<uint64_t> hog(tables);
  auto take_all = [&] {
    while (hog.append(0)) {}
  };
  take_all();

  FrameCache cache;
  FrameCache::Reader reader(cache);
  uint most_entries = 0;
  uint site = 0;
  for (int round = 0; round < 10; round++) {
    const uint first = site;
    site = fill(reader, first);
    take_all();
    most_entries = MAX2(most_entries, site - first);
    if (round == 9) {
      EXPECT_EQ(most_entries, site - first);
    }
  }
  EXPECT_GT(most_entries, 500u) << "the first table has room for fewer";
}
