// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.List;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Row;

/** Tells start-up data by its stacks, since it may take any part of a short recording. */
final class StartUp {
  /** Fewer samples than this are often all different in a leak too. */
  private static final int TELLING_SAMPLES = 24;

  private StartUp() {}

  /** A leak does the same thing again and again. Start-up does each once, under {@code main}. */
  static boolean mayHaveMade(Pile pile) {
    List<Row> rows = pile.alive();
    long samples = Rows.samples(rows, REACHABLE_SPACE);
    long stacks = rows.stream().map(Row::stack).distinct().count();
    return samples >= AgePattern.LEAST_SAMPLES
        && stacks >= 0.8 * samples
        && rows.stream().filter(StartUp::isUnderMain).count() >= 0.5 * rows.size()
        && (samples >= TELLING_SAMPLES
            || rows.stream().filter(StartUp::loadsClass).count() >= 0.15 * rows.size());
  }

  private static boolean isUnderMain(Row row) {
    Frame root = Series.last(row.stack());
    return root.isMarker() || root.method().endsWith(".main");
  }

  private static boolean loadsClass(Row row) {
    return row.stack().stream()
        .map(Frame::method)
        .anyMatch(method -> method.endsWith(".<clinit>") || method.startsWith("java.lang.Class"));
  }
}
