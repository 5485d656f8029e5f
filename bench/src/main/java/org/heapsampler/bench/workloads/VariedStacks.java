// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.util.function.IntConsumer;

/** Allocates on as many and as deep stacks as javac would: two distinct ones in five. */
public final class VariedStacks {
  private static final int DEPTH = 45;

  /** The inner frames, in which the stacks differ. */
  private static final int BRANCHING_FRAMES = 32;

  private VariedStacks() {}

  /** Fills {@code objects} with new objects. */
  public static void fill(Object[] objects) {
    visit(objects.length, index -> objects[index] = new byte[16]);
  }

  /** Gives {@code action} each index below {@code count}, at the bottom of one of the stacks. */
  public static void visit(int count, IntConsumer action) {
    int stacks = count / 5 * 2;
    for (int i = 0; i < count; i++) {
      // An odd multiplier keeps routes distinct and spreads their differences over all bits.
      descend(DEPTH, (i % stacks) * 0x9E3779B9, action, i);
    }
  }

  /** Each bit of the route picks one of two calls, which stand on different lines. */
  private static void descend(int frames, int route, IntConsumer action, int index) {
    if (frames == 1) {
      action.accept(index);
    } else if (frames > BRANCHING_FRAMES + 1) {
      descend(frames - 1, route, action, index);
    } else if ((route & 1) == 0) {
      descend(frames - 1, route >>> 1, action, index);
    } else {
      descend(frames - 1, route >> 1, action, index);
    }
  }
}
