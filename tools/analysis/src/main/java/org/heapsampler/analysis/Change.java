// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.List;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/** How the same rows differ between two profiles of one recording. */
final class Change {
  private Change() {}

  /**
   * Subtracts two views of one recording. An object that both count is the same sample in both, so
   * only births and deaths add to the error. History rows keep all their samples; a live row holds
   * the earlier samples if it is older than the gap.
   */
  static Estimate within(List<Row> from, List<Row> to, long gapMillis, SampleType type) {
    List<Row> earlier = gapMillis < 0 ? to : from;
    List<Row> later = gapMillis < 0 ? from : to;
    long gap = Math.abs(gapMillis);
    List<Row> carried = later.stream().filter(row -> row.ageMillis().orElse(gap) >= gap).toList();
    double shared =
        type == SampleType.PEAK_SPACE // Two peaks need have no sample in common.
            ? 0
            : Math.min(
                Estimate.of(earlier, type).variance(), Estimate.of(carried, type).variance());
    return Estimate.of(to, type).minus(Estimate.of(from, type), shared);
  }
}
