// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Row;

/** Reads a pile that is mostly a few large arrays, which have too few ages to show a pattern. */
final class GrowingArrays {
  private static final long LEAST_BYTES = 1024 * 1024;

  private GrowingArrays() {}

  static Optional<Finding> in(Pile pile, Clock clock, Trend trend) {
    long bytes = pile.bytes();
    List<Row> large = pile.alive().stream().filter(row -> isLarge(row, bytes)).toList();
    // An array that doubles while it is filled at an even pace was last copied after half time.
    List<Row> late =
        large.stream().filter(row -> clock.position(pile.end().birthMillis(row)) >= 0.45).toList();
    if (bytes < LEAST_BYTES
        || Rows.sum(large, pile.type()) < bytes / 2
        || Rows.sum(late, pile.type()) < bytes / 4) {
      return Optional.empty();
    }
    boolean areRegrown = late.stream().anyMatch(Pile::isRegrown);
    if (trend.isKnown()
        && !areRegrown
        && Rows.samples(large, pile.type()) > 3
        && pile.mostDied() > 0) {
      return Optional.empty(); // They are replaced, which is for the trend of all piles to judge.
    }
    Optional<Finding> steps = trend.steps();
    boolean seriesDenies = trend.isKnown() && steps.isEmpty() && !trend.hasGrownLately();
    return seriesDenies ? steps : Finding.both(steps, outgrownCopies(pile, late));
  }

  /** A pool has many native blocks of one size, so only a block that is half of all counts. */
  private static boolean isLarge(Row row, long pileBytes) {
    return row.source().isPresent()
        ? row.objectBytes() >= pileBytes / 2
        : Rows.className(row).endsWith("[]")
            && row.objectBytes() >= pileBytes / (Pile.isRegrown(row) ? 200 : 20);
  }

  /**
   * The trace of a growing array is the dead copies that it outgrew: several sizes, which sum to a
   * small multiple of its own. A buffer that is built again and again leaves far more.
   */
  private static Optional<Finding> outgrownCopies(Pile pile, List<Row> arrays) {
    Row largest = Collections.max(arrays, Comparator.comparingLong(Row::objectBytes));
    List<Row> history =
        pile.latest().stream()
            .filter(
                row -> row.value(ALLOC_SPACE) > 0 && row.className().equals(largest.className()))
            .toList();
    long smallerSizes =
        history.stream()
            .filter(row -> row.objectBytes() < largest.objectBytes())
            .map(row -> Long.highestOneBit(row.objectBytes()))
            .distinct()
            .count();
    if (smallerSizes < 3 || Rows.sum(history, ALLOC_SPACE) > 3.5 * pile.bytes()) {
      return Optional.empty();
    }
    return Finding.of(
        false,
        (largest.source().isPresent()
                ? "a block grew to %s by being copied, last %s before the end"
                : "an array grew to %s by being copied, last %s before the collection")
            .formatted(
                Units.bytes(largest.objectBytes()),
                Units.millis(Math.max(0, pile.end().millis() - pile.end().birthMillis(largest)))));
  }
}
