// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerSampleList.hpp"
#include "heapsampler/utilities/heapSamplerCopyable.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"
#include "heapSamplerDice.hpp"
#include "utilities/growableArray.hpp"
#include "unittest.hpp"

using namespace heapsampler;

TEST_VM(HeapSamplerBlocks, elements_never_move) {
  Memory memory(Memory::transient);
  {
    Blocks<uint64_t> blocks(memory);
    ASSERT_TRUE(blocks.append(0));
    const uint64_t* const first = &blocks[0];
    const uint32_t length = 40 * Blocks<uint64_t>::block_length; // outgrows three directories
    for (uint32_t i = 1; i < length; i++) {
      ASSERT_TRUE(blocks.append(i));
    }
    EXPECT_EQ(first, &blocks[0]);
    uint64_t expected = 0;
    blocks.for_each([&](uint64_t element) { EXPECT_EQ(expected++, element); });
    EXPECT_EQ(length, expected);
  }
  EXPECT_EQ(0u, memory.size());
}

TEST_VM(HeapSamplerBlocks, a_large_directory_grows_right_when_blocks_come_and_go) {
  const uint32_t block = Blocks<uint64_t>::block_length;
  Memory memory(Memory::transient);
  {
    Blocks<uint64_t> blocks(memory);
    Blocks<uint64_t> other(memory); // takes the freed memory, so that new blocks have new addresses
    const uint32_t block_counts[] = {1500, 200, 2047, 1100, 2049, 2000, 4200};
    for (const uint32_t count : block_counts) {
      blocks.truncate(MIN2(blocks.length(), count * block));
      for (int i = 0; i < 100; i++) {
        memset(other.extend(block), 0, block * sizeof(uint64_t));
      }
      while (blocks.length() < count * block) {
        const uint32_t first = blocks.length();
        *blocks.extend(block) = first;
      }
      for (uint32_t first = 0; first < blocks.length(); first += block) {
        ASSERT_EQ(first, blocks[first]);
      }
    }
  }
  EXPECT_EQ(0u, memory.size());
}

TEST_VM(HeapSamplerBlocks, a_run_is_not_split_between_blocks) {
  Memory memory(Memory::transient);
  Blocks<uint32_t> blocks(memory);
  HeapSamplerDice dice;
  for (int i = 0; i < 200; i++) {
    const uint32_t count = 1 + dice.below(Blocks<uint32_t>::block_length);
    const uint32_t* const run = blocks.extend(count);
    ASSERT_EQ(run, &blocks[blocks.length() - count]);
    ASSERT_EQ(run + count - 1, &blocks[blocks.length() - 1]);
  }
}

TEST_VM(HeapSamplerBlocks, memory_follows_the_length) {
  const uint32_t block = Blocks<uint64_t>::block_length;
  Memory memory(Memory::transient);
  Blocks<uint64_t> blocks(memory);
  for (uint32_t i = 0; i < 8 * block; i++) {
    ASSERT_TRUE(blocks.append(i));
  }
  const size_t full = memory.size();
  blocks.retain([](uint64_t element) { return element % 4 == 0; });
  EXPECT_EQ(2 * block, blocks.length());
  EXPECT_EQ(4u * (2 * block - 1), blocks[blocks.length() - 1]);
  EXPECT_EQ(2u, blocks.free_blocks(0 /* spare */, 2 /* most */));
  blocks.truncate(blocks.length(), 1 /* spare */);
  EXPECT_EQ(full - 5 * block * sizeof(uint64_t), memory.size());
}

TEST_VM(HeapSamplerIndex, agrees_with_a_plain_array) {
  const uint32_t ids = 500;
  // With so few hashes, entries are pushed far from their homes, and around the end of the table.
  auto hash_of = [](uint32_t id) { return UINT64_MAX - id % 7 * (UINT64_MAX / 7); };
  Memory memory(Memory::transient);
  Index index(memory);
  bool is_present[ids] = {};
  HeapSamplerDice dice;
  for (int turn = 0; turn < 20000; turn++) {
    const uint32_t id = dice.below(ids);
    ASSERT_EQ(is_present[id] ? id : uint32_t{Index::none}, index.find(hash_of(id), [&](uint32_t other) { return other == id; }));
    if (is_present[id]) {
      index.remove(hash_of(id), id);
    } else {
      ASSERT_TRUE(index.make_room());
      index.insert(hash_of(id), id);
    }
    is_present[id] = !is_present[id];
  }
}

TEST_VM(HeapSamplerStrings, equal_texts_get_one_id) {
  Memory memory(Memory::transient);
  {
    Strings strings(memory);
    char text[20 * K]; // longer than a chunk
    memset(text, 'x', sizeof(text));
    for (int round = 0; round < 2; round++) {
      for (uint32_t id = 0; id < 40; id++) {
        ASSERT_EQ(id, strings.intern(text, id * 500));
        ASSERT_EQ(id * 500, strlen(strings[id]));
      }
    }
    EXPECT_EQ(40u, strings.add(""));
  }
  EXPECT_EQ(0u, memory.size());
}

TEST_VM(HeapSamplerCopyable, a_copy_shows_the_moment_when_it_began) {
  const uint32_t length = 200 * Copyable<uint64_t>::block_length + 17;
  Memory memory(Memory::transient);
  Copyable<uint64_t> source(memory);
  for (uint32_t i = 0; i < length; i++) {
    ASSERT_TRUE(source.append(i));
  }
  Copyable<uint64_t>::Copy copy;
  while (!copy.has_room_for(source)) {
    ASSERT_TRUE(copy.make_room());
  }
  copy.begin(source);
  HeapSamplerDice dice;
  int slices = 0;
  for (; copy.advance(); slices++) {
    for (int i = 0; i < 20; i++) {
      source.change(dice.below(source.length())) = 0;
      source.remove_last();
      source.remove_last();
      source.append(0);
    }
  }
  EXPECT_GT(slices, 2);
  ASSERT_EQ(length, copy.length());
  for (uint32_t i = 0; i < length; i++) {
    ASSERT_EQ(i, copy[i]);
  }
}

TEST_VM(HeapSamplerSampleList, a_sweep_meets_each_sample_once_while_others_are_removed) {
  const uint32_t count = 5000;
  Memory memory(Memory::transient);
  SampleList list(memory);
  auto append = [&](uint32_t id) {
    Sample sample = {};
    sample.id = id;
    list.append(sample);
  };
  for (uint32_t id = 0; id < count; id++) {
    append(id);
  }
  auto is_filtered_out = [](uint32_t id) { return id < count && id % 3 == 0; };
  auto is_swept_out = [](uint32_t id) { return id % 5 == 0; };
  uint times_swept[count] = {};
  uint32_t next_id = count;
  SampleList::Pass pass;
  HeapSamplerDice dice;
  list.begin_sweep();
  for (bool has_more = true; has_more; append(next_id++)) {
    uint32_t budget = dice.below(50);
    has_more = list.filter(pass, budget, [&](const Sample& sample) { return !is_filtered_out((uint32_t)sample.id); });
    budget = dice.below(50);
    has_more |= list.sweep(budget, [&](const Sample& sample) {
      EXPECT_LT((uint32_t)sample.id, count) << "newer than the sweep";
      times_swept[sample.id % count]++;
      return !is_swept_out((uint32_t)sample.id);
    });
  }
  uint32_t expected_length = next_id - count;
  for (uint32_t id = 0; id < count; id++) {
    ASSERT_TRUE(times_swept[id] == 1 || (times_swept[id] == 0 && is_filtered_out(id))) << id;
    expected_length += !is_filtered_out(id) && !is_swept_out(id);
  }
  EXPECT_EQ(expected_length, list.length());
}
