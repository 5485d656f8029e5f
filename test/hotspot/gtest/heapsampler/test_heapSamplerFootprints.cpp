// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerFootprints.hpp"
#include "heapSamplerDice.hpp"
#include "unittest.hpp"

using namespace heapsampler;

// A made-up stack. Each frame begins with a word that gives its size and its number of Java frames, as a return address does.
class HeapSamplerFootprints : public ::testing::Test {
  static const uint most_words = 8 * K;

  intptr_t _words[most_words] = {};
  intptr_t* _top = base();
  Footprints _footprints;

  intptr_t* base() { return _words + most_words; }
  static uint size_of(intptr_t word) { return (uint)word & 0xff; }
  static uint frames_of(intptr_t word) { return (uint)word >> 8 & 0xff; }

protected:
  struct Walk {
    uint frames_read;
    uint frames_met;
  };

  bool is_empty() { return _top == base(); }

  void call(uint code, uint size = 2, uint frames = 1) {
    _top -= size;
    *_top = code << 16 | frames << 8 | size;
  }

  // Leaves the frame's words behind.
  void leave() { _top += size_of(*_top); }

  void forget() { _footprints.forget(); }

  // Puts the word of each Java frame in `stack`, outermost first, but for the frames that it meets.
  Walk walk(intptr_t* stack = nullptr) {
    Footprints::Tracker tracker(_footprints, _top, base());
    Walk result = {};
    const intptr_t* frame = _top;
    for (; frame < base(); frame += size_of(*frame)) {
      tracker.make_room_for_frame();
      if (tracker.meets(frame)) {
        result.frames_met = tracker.frames_met();
        break;
      }
      result.frames_read += frames_of(tracker.read(frame, frames_of(*frame), true /* begins_frame */));
    }
    tracker.keep(frame < base() /* has_met */);
    if (stack != nullptr) {
      list_frames(stack + result.frames_met, result.frames_read);
    }
    return result;
  }

  // So many of the innermost Java frames, outermost first.
  void list_frames(intptr_t* stack, uint count) {
    for (const intptr_t* frame = _top; count > 0; frame += size_of(*frame)) {
      for (uint i = 0; i < frames_of(*frame); i++) {
        stack[--count] = *frame;
      }
    }
  }

  uint depth() {
    uint frames = 0;
    for (const intptr_t* frame = _top; frame < base(); frame += size_of(*frame)) {
      frames += frames_of(*frame);
    }
    return frames;
  }
};

TEST_VM_F(HeapSamplerFootprints, a_walk_reads_only_what_has_changed) {
  call(1);
  call(2, 4, 3 /* frames */);
  call(3);
  EXPECT_EQ(5u, walk().frames_read);
  leave();
  call(4);
  call(5);
  const Walk second = walk();
  EXPECT_EQ(2u, second.frames_read);
  EXPECT_EQ(4u, second.frames_met);
  EXPECT_EQ(6u, walk().frames_met);
  forget();
  EXPECT_EQ(6u, walk().frames_read);
}

TEST_VM_F(HeapSamplerFootprints, a_change_near_the_root_is_seen_under_equal_frames) {
  call(1);
  call(2);
  call(3);
  walk();
  leave();
  leave();
  call(9);
  call(3);
  EXPECT_EQ(1u, walk().frames_met);
}

TEST_VM_F(HeapSamplerFootprints, words_that_a_returned_frame_left_behind_are_not_met) {
  call(1);
  call(2);
  call(3);
  walk();
  leave();
  leave();
  call(4, 6 /* size */); // covers both, and overwrites neither
  const Walk second = walk();
  EXPECT_EQ(1u, second.frames_read);
  EXPECT_EQ(1u, second.frames_met);
}

TEST_VM_F(HeapSamplerFootprints, a_stack_with_too_many_words_leaves_none) {
  for (uint i = 0; i < 3000; i++) {
    call(i);
  }
  EXPECT_EQ(3000u, walk().frames_read);
  EXPECT_EQ(3000u, walk().frames_read);
}

TEST_VM_F(HeapSamplerFootprints, met_frames_are_always_those_on_the_stack) {
  intptr_t walked[K];
  intptr_t truth[K];
  uint frames_met = 0;
  HeapSamplerDice dice;
  for (int turn = 0; turn < 20000; turn++) {
    for (uint returns = dice.below(8); returns > 0 && !is_empty(); returns--) {
      leave();
    }
    // Few kinds of frames, so that stale words often look right.
    for (uint calls = dice.below(8); calls > 0 && depth() < 100; calls--) {
      call(dice.below(2), 1 + dice.below(3), dice.below(3));
    }
    const Walk result = walk(walked);
    ASSERT_EQ(depth(), result.frames_read + result.frames_met);
    list_frames(truth, depth());
    ASSERT_EQ(0, memcmp(truth, walked, depth() * sizeof(intptr_t)));
    frames_met += result.frames_met;
  }
  EXPECT_GT(frames_met, 20000u);
}

// The inner frame has a pointer to the outer one, as an interpreted frame has.
static uint frames_met_on(Footprints& footprints, intptr_t (&stack)[4], int outer_frame) {
  stack[0] = 1;
  stack[1] = (intptr_t)&stack[outer_frame];
  stack[2] = stack[3] = 2;
  Footprints::Tracker tracker(footprints, stack, stack + 4);
  uint met = 0;
  if (!tracker.meets(stack)) {
    tracker.read(stack, 1, true /* begins_frame */);
    tracker.read((const intptr_t*)tracker.read(stack + 1), 1, true /* begins_frame */);
  } else {
    met = tracker.frames_met();
  }
  tracker.keep(met > 0 /* has_met */);
  return met;
}

TEST_VM_F(HeapSamplerFootprints, the_same_frames_are_met_on_another_stack) {
  Footprints footprints;
  intptr_t one[4];
  intptr_t other[4];
  EXPECT_EQ(0u, frames_met_on(footprints, one, 2));
  EXPECT_EQ(2u, frames_met_on(footprints, other, 2));
  EXPECT_EQ(2u, frames_met_on(footprints, one, 2));
  EXPECT_EQ(0u, frames_met_on(footprints, other, 3));
}
