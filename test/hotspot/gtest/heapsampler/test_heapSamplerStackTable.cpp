// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerStackTable.hpp"
#include "heapSamplerDice.hpp"
#include "unittest.hpp"

using namespace heapsampler;

TEST_VM(HeapSamplerStackTable, every_stored_stack_reads_back_whole) {
  const uint count = 2000;
  const uint deepest = 40;
  struct Stored {
    uint32_t id;
    uint depth;
    uint32_t frames[deepest];
  };
  Memory memory(Memory::transient);
  Blocks<Stored> stored(memory);
  StackTable table(memory);
  StackTable::Cursor cursor;
  Stored stack = {};
  HeapSamplerDice dice;
  while (stored.length() < count) {
    if (stored.length() > 0 && dice.below(4) == 0) {
      stack = stored[dice.below(stored.length())];
      cursor.move_to_stored({stack.frames, 0, (uint16_t)stack.depth}, stack.id);
    }
    const uint shared = dice.below(MIN2(stack.depth + 1, deepest));
    stack.depth = shared + 1 + dice.below(deepest - shared);
    for (uint i = shared; i < stack.depth; i++) {
      stack.frames[i] = dice.below(2); // so that a delta often adds the frames that were there
    }
    cursor.move_to_new({stack.frames + shared, (uint16_t)shared, (uint16_t)(stack.depth - shared)});
    // The others are passed over, as the stacks that get folded are.
    if (dice.below(3) > 0) {
      stack.id = table.add(cursor);
      ASSERT_TRUE(stored.append(stack));
    }
  }
  stored.for_each([&](const Stored& expected) {
    uint32_t frames[max_depth + 1];
    ASSERT_EQ(expected.depth, table.read(expected.id, frames));
    ASSERT_EQ(0, memcmp(expected.frames, frames, expected.depth * sizeof(uint32_t)));
  });
}

TEST_VM(HeapSamplerStackTable, shared_frames_are_stored_once) {
  Memory memory(Memory::transient);
  StackTable table(memory);
  StackTable::Cursor cursor;
  const uint32_t outer[max_depth] = {};
  cursor.move_to_new({outer, 0, max_depth});
  const uint32_t first = table.add(cursor);
  cursor.move_to_new({outer, 0, max_depth});
  EXPECT_EQ(first, table.add(cursor));
  for (uint32_t innermost = 1; innermost <= 1000; innermost++) {
    cursor.move_to_new({&innermost, max_depth - 1, 1});
    table.add(cursor);
  }
  EXPECT_LT(memory.size(), 32 * K);
}
