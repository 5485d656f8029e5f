// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

/**
 * Places the moments of a recording between 0, its start, and 1, the end of what is judged.
 *
 * <p>Some leaks grow with time and some with requests, and none grows once the heap is full. Growth
 * that looks uneven by one clock is steady by the right one.
 */
@FunctionalInterface
interface Clock {
  /** What is born before this position is start-up data. */
  double START_UP = 0.1;

  double position(long millis);

  static Clock ofTime(long endMillis) {
    return millis -> within((double) millis / Math.max(endMillis, 1));
  }

  static Clock ofWork(Work work, long endMillis) {
    double all = Math.max(work.until(endMillis), 1);
    return millis -> within(work.until(millis) / all);
  }

  private static double within(double position) {
    return Math.max(0, Math.min(position, 1));
  }
}
