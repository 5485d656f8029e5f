// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import org.heapsampler.analysis.Diff;

/** The value of {@code --fail-above}: an amount, or millionths of the total before. */
record GrowthLimit(long amount, boolean relative) {
  static GrowthLimit parse(String text) {
    return text.contains("%")
        ? new GrowthLimit(Values.millionths(text), true)
        : new GrowthLimit(Values.bytes(text), false);
  }

  long allowed(Diff.Entry total) {
    return relative ? Math.round(total.before() / 1e6 * amount) : amount;
  }

  /** Growth that may be noise fails nobody's build. */
  boolean isExceededBy(Diff.Entry total) {
    return total.change() - total.margin() > allowed(total);
  }
}
