// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerLevel.hpp"
#include "heapsampler/paths/heapSamplerSelection.hpp"
#include "heapSamplerDice.hpp"
#include "utilities/growableArray.hpp"
#include "unittest.hpp"

using namespace heapsampler;

TEST_VM(HeapSamplerWaitingQueue, keeps_its_order_and_reuses_its_memory) {
  Memory memory(Memory::transient);
  {
    WaitingQueue::Pool pool(memory);
    WaitingQueue queue(pool);
    HeapSamplerDice dice;
    size_t added = 0;
    size_t taken = 0;
    for (int turn = 0; turn < 2000; turn++) {
      const size_t count = dice.below(dice.below(2) == 0 ? 10 : 10000);
      if (dice.below(2) == 0 && queue.length() < 30000) {
        ASSERT_TRUE(queue.extend(count));
        for (size_t i = queue.length() - count; i < queue.length(); i++, added++) {
          queue[i] = Waiting(added << 10, added % 1000);
        }
      } else {
        const size_t dropped = MIN2(count, queue.length());
        for (size_t i = 0; i < dropped; i++, taken++) {
          ASSERT_EQ(taken << 10, queue[i].word());
          ASSERT_EQ(taken % 1000, queue[i].move());
        }
        queue.drop_first(dropped);
      }
      ASSERT_EQ(added - taken, queue.length());
    }
    EXPECT_GT(added, M);
    EXPECT_LT(memory.size(), 60000 * sizeof(Waiting));
  }
  EXPECT_EQ(0u, memory.size());
}

// Node 0 is the root. It has a large random branch, and after that a chain of ten light nodes.
class CrowdedForest {
  GrowableArrayCHeap<uint32_t, mtTest> _parents;

public:
  static const uint32_t crowd = 5000;
  static const uint32_t count = crowd + 10;

  CrowdedForest() {
    HeapSamplerDice dice;
    _parents.append(uint32_t{Index::none});
    for (uint32_t node = 1; node < count; node++) {
      _parents.append(node == 1 || node == crowd ? 0 : node < crowd ? 1 + dice.below(node - 1) : node - 1);
    }
  }

  uint32_t operator()(uint32_t node) const { return _parents.at(node); }
};

TEST_VM(HeapSamplerSelection, keeps_a_small_branch_and_a_heavy_node_within_its_room) {
  const CrowdedForest forest;
  const uint32_t heavy = CrowdedForest::crowd - 1;
  for (uint32_t room = 100; room < 10000; room *= 3) {
    Memory memory(Memory::transient);
    Selection selection(memory, CrowdedForest::count, [&](uint32_t node) { return forest(node); });
    for (uint32_t node = 0; node < CrowdedForest::count; node++) {
      selection.add_weight(node, node == heavy ? M : 10);
    }
    selection.choose(10, room);
    uint32_t kept = 0;
    for (uint32_t node = 0; node < CrowdedForest::count; node++) {
      kept += selection.is_kept(node);
      ASSERT_TRUE(node == 0 || !selection.is_kept(node) || selection.is_kept(forest(node))) << node;
    }
    EXPECT_TRUE(selection.is_kept(CrowdedForest::count - 1)) << room;
    EXPECT_TRUE(selection.is_kept(heavy)) << room;
    EXPECT_LE(kept, room + room / 2);
    EXPECT_EQ(room >= CrowdedForest::count, kept == CrowdedForest::count);
    EXPECT_EQ(M + 10 * (CrowdedForest::count - 1), selection.weight(0));
  }
}

TEST_VM(HeapSamplerSelection, keeps_a_light_node_only_if_it_is_wanted) {
  const CrowdedForest forest;
  Memory memory(Memory::transient);
  Selection selection(memory, CrowdedForest::count, [&](uint32_t node) { return forest(node); });
  selection.want(CrowdedForest::crowd + 4);
  selection.choose(1, CrowdedForest::count);
  for (uint32_t node = 1; node < CrowdedForest::count; node++) {
    ASSERT_EQ(node >= CrowdedForest::crowd && node <= CrowdedForest::crowd + 4, selection.is_kept(node)) << node;
  }
}
