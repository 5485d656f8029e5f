// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import org.heapsampler.analysis.Diff;
import org.heapsampler.analysis.Operations;

/** The value of {@code --fail-above}: an amount, or millionths of the total before. */
record GrowthLimit(long amount, boolean relative) {
  static GrowthLimit parse(String text) {
    return text.contains("%")
        ? new GrowthLimit(Values.millionths(text), true)
        : new GrowthLimit(Values.bytes(text), false);
  }

  /** For a benchmark, an amount is per operation. */
  long allowed(Diff diff) {
    double units =
        relative
            ? diff.total().before() / 1e6
            : (double) diff.operations().map(Operations::common).orElse(1L);
    return Math.round(units * amount);
  }

  /** Growth that may be noise fails nobody's build. */
  boolean isExceededBy(Diff diff) {
    return diff.total().change() - diff.total().margin() > allowed(diff);
  }
}
