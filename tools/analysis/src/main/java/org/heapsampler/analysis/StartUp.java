// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.LongSummaryStatistics;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Row;

/** Tells start-up data by its stacks, since it may take any part of a short recording. */
final class StartUp {
  /** Fewer samples than this are often all different in a leak too. */
  private static final int TELLING_SAMPLES = 24;

  /** The classes of a very large application take about so much metaspace. */
  private static final long MOST_CLASS_BYTES = 256 << 20;

  private StartUp() {}

  /**
   * A program loads its classes as it first needs them, which may go on all through a short
   * recording, and on any thread. But it does so once from each stack, where a leak comes back to
   * the same one again and again.
   */
  static boolean isOrdinaryClassLoading(Pile pile) {
    if (!pile.isMostly(Exhaustion.METASPACE::has) || pile.bytes() >= MOST_CLASS_BYTES) {
      return false;
    }
    long repeated =
        Rows.groupBy(pile.alive(), Row::stack).values().stream()
            .filter(rows -> spanMillis(rows) >= pile.end().windowMillis() / 10)
            .mapToLong(rows -> Rows.sum(rows, pile.type()))
            .sum();
    return repeated < pile.bytes() / 4;
  }

  private static long spanMillis(List<Row> rows) {
    LongSummaryStatistics ages =
        rows.stream().mapToLong(row -> row.ageMillis().orElse(0)).summaryStatistics();
    return ages.getMax() - ages.getMin();
  }

  /** A leak does the same thing again and again. Start-up does each once, under {@code main}. */
  static boolean mayHaveMade(Pile pile) {
    List<Row> rows = pile.alive();
    long samples = Rows.samples(rows, pile.type());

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
