// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.Arrays;
import java.util.List;
import org.heapsampler.api.Row;

/** The reachable bytes of some rows, by the tenth of the recording in which they were born. */
final class Births {
  static final int SLICES = 10;

  private final long[] bytes = new long[SLICES];

  Births(Checkpoint checkpoint, List<Row> rows) {
    double sliceMillis = (double) checkpoint.windowMillis() / SLICES;
    for (Row row : rows) {
      int slice = (int) (checkpoint.birthMillis(row) / sliceMillis);
      bytes[Math.max(0, Math.min(slice, SLICES - 1))] += row.value(REACHABLE_SPACE);
    }
  }

  List<Long> bytes() {
    return Arrays.stream(bytes).boxed().toList();
  }

  /** Returns the number of different ages: the slices in which something was born. */
  int ages() {
    return (int) Arrays.stream(bytes).filter(born -> born > 0).count();
  }

  int firstSlice() {
    int first = 0;
    while (first < SLICES - 1 && bytes[first] == 0) {
      first++;
    }
    return first;
  }

  /**
   * Returns whether the last three slices add at a fair part of the pace so far. Warm-up, and a
   * cache that nears its size, tail off. The first slice is start-up and sets no pace.
   */
  boolean keepComing() {
    double recentPace = mean(SLICES - 3, SLICES);
    return recentPace > 0 && recentPace >= 0.4 * mean(Math.max(firstSlice(), 1), SLICES);
  }

  /**
   * Returns whether the early births are about as well kept as those of the middle. A cache that
   * evicts keeps fewer of each earlier slice. The last slices are left out, since objects that are
   * merely still in use may crowd them.
   */
  boolean earlyOnesStay() {
    double middle = mean(4, 7);
    return ages() >= 6 && mean(1, 4) >= 0.5 * middle && middle >= 0.15 * mean(1, SLICES);
  }

  private double mean(int fromSlice, int toSlice) {
    return Arrays.stream(bytes, fromSlice, toSlice).average().orElse(0);
  }
}
