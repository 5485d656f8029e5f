// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Numbers ids 0, 1, 2... in the order first seen. Small ids, the usual kind, need no hashing. */
final class IdSlots {
  private static final int SMALL_IDS = 1 << 22;

  private int[] slotPlusOneOfSmallId = new int[1024];
  private final Map<Long, Integer> slotOfLargeId = new HashMap<>();
  private int size;

  int slotOf(long id) {
    if (id < 0 || id >= SMALL_IDS) {
      return slotOfLargeId.computeIfAbsent(id, unused -> size++);
    }
    int smallId = (int) id;
    if (smallId >= slotPlusOneOfSmallId.length) {
      slotPlusOneOfSmallId =
          Arrays.copyOf(slotPlusOneOfSmallId, 2 * Integer.highestOneBit(smallId));
    }
    if (slotPlusOneOfSmallId[smallId] == 0) {
      slotPlusOneOfSmallId[smallId] = ++size;
    }
    return slotPlusOneOfSmallId[smallId] - 1;
  }

  int size() {
    return size;
  }
}
