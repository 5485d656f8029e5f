// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

/** Makes objects on as many and as deep stacks as javac would: two distinct ones in five. */
public final class VariedStacks {
  private static final int DEPTH = 47;

  /** The inner frames, in which the stacks differ. */
  private static final int BRANCHING_FRAMES = 32;

  private VariedStacks() {}

  /** Fills {@code objects} with new objects, and allocates nothing else. */
  public static void fill(Object[] objects) {
    int stacks = objects.length / 5 * 2;
    for (int i = 0; i < objects.length; i++) {
      // An odd multiplier keeps routes distinct and spreads their differences over all bits.
      objects[i] = descend(DEPTH, (i % stacks) * 0x9E3779B9);
    }
  }

  /** Each bit of the route picks one of two calls, which stand on different lines. */
  private static Object descend(int frames, int route) {
    if (frames == 1) {
      return new byte[16];
    } else if (frames > BRANCHING_FRAMES + 1) {
      return descend(frames - 1, route);
    } else if ((route & 1) == 0) {
      return descend(frames - 1, route >>> 1);
    }
    return descend(frames - 1, route >> 1);
  }
}
