// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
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
   * recording, and on any thread. But it loads each from a stack of its own, where a leak defines
   * class after class from the same one.
   */
  static boolean isOrdinaryClassLoading(Pile pile) {
    return pile.isMostly(Exhaustion.METASPACE::has)
        && pile.bytes() < MOST_CLASS_BYTES
        && hasStackForEachSample(pile);
  }

  /** A leak does the same thing again and again. Start-up does each once, under {@code main}. */
  static boolean mayHaveMade(Pile pile) {
    List<Row> rows = pile.alive();
    long samples = Rows.samples(rows, pile.type());

    return samples >= AgePattern.LEAST_SAMPLES
        && hasStackForEachSample(pile)
        && rows.stream().filter(StartUp::isUnderMain).count() >= 0.5 * rows.size()
        && (samples >= TELLING_SAMPLES
            || rows.stream().filter(StartUp::loadsClass).count() >= 0.15 * rows.size());
  }

  private static boolean hasStackForEachSample(Pile pile) {
    return pile.alive().stream().map(Row::stack).distinct().count()
        >= 0.8 * Rows.samples(pile.alive(), pile.type());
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
