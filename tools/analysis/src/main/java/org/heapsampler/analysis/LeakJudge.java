// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;
import static org.heapsampler.api.SampleType.RECENT_SPACE;
import static org.heapsampler.api.SampleType.SURVIVED_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Row;

/** Weighs the evidence that the objects of one class from one site accumulate. */
final class LeakJudge {
  /** The fewest samples whose ages can show a pattern. */
  static final int LEAST_SAMPLES = 8;

  private static final long LEAST_BYTES = 16 * 1024;
  private static final long LEAST_ARRAY_BYTES = 1024 * 1024;

  /** One reason for suspicion. A strong one is enough to act on. */
  record Evidence(boolean strong, String text) {}

  private final List<Checkpoint> series;
  private final Checkpoint last;
  private final Checkpoint.Source source;
  private final List<Row> reachable;
  private final long bytes;
  private final Births births;

  LeakJudge(List<Checkpoint> series, Checkpoint.Source source) {
    this.series = series;
    this.last = series.get(series.size() - 1);
    this.source = source;
    this.reachable = last.reachable(source);
    this.bytes = Rows.sum(reachable, REACHABLE_SPACE);
    this.births = new Births(last, reachable);
  }

  /** Returns nothing for an innocent source. */
  List<Evidence> evidence() {
    List<Evidence> found = new ArrayList<>();
    if (bytes >= LEAST_BYTES) {
      growth().ifPresent(found::add);
      if (!found.isEmpty() || !seriesShowsNoGrowth()) {
        ages().or(this::outgrownCopies).ifPresent(found::add);
      }
    }
    return found;
  }

  private Optional<Evidence> growth() {
    Trend trend = Trend.of(series, source);
    if (trend.rises() < 2) {
      return Optional.empty();
    }
    boolean stillGrowing =
        isFewArrays() ? wasCopiedLately() : !trend.hasLevelledOff(series, source);
    // A working set that is replaced whole between checkpoints rises a few times by chance.
    long previous = series.get(series.size() - 2).millis();
    boolean keepsOldObjects = reachable.stream().anyMatch(row -> last.birthMillis(row) < previous);
    long start = Rows.sum(trend.start().all(source), REACHABLE_SPACE);
    boolean beyondChance = trend.rises() >= 4 || (trend.rises() == 3 && bytes >= 2 * start);
    if (!stillGrowing || !(keepsOldObjects || beyondChance)) {
      return Optional.empty();
    }
    String text =
        "grew from %s to %s in %s, in %d rises with no fall"
            .formatted(
                Units.bytes(start),
                Units.bytes(bytes),
                Units.millis(last.millis() - trend.start().millis()),
                trend.rises());
    return Optional.of(new Evidence(trend.rises() >= 3, text));
  }

  /**
   * A series overrules the ages if it shows that the later births only replaced what died. Growth
   * that is merely too small to prove does not.
   */
  private boolean seriesShowsNoGrowth() {
    Checkpoint middle = Checkpoint.nearest(series, last.windowMillis() / 2);
    if (middle.millis() > 0.75 * last.windowMillis()) {
      return false;
    }
    List<Row> bornSince = bornAfter(middle.millis());
    Estimate growth = last.growthSince(middle, source);
    return growth.value() <= Math.min(growth.margin(), Rows.sum(bornSince, REACHABLE_SPACE) / 2);
  }

  private Optional<Evidence> ages() {
    List<Row> afterStartUp = bornAfter(last.windowMillis() / Births.SLICES);
    if (Rows.samples(afterStartUp, REACHABLE_SPACE) < LEAST_SAMPLES || !births.keepComing()) {
      return Optional.empty();
    }
    String spread = "its objects were born in " + births.ages() + " of the recording's 10 tenths";
    if (births.earlyOnesStay()) {
      return Optional.of(new Evidence(true, spread + ", and the early ones are still alive"));
    }
    // A late leak has the ages of a sliding window. But a window lets go of what it held before.
    if (births.ages() >= 3 && hardlyAnyDied()) {
      return Optional.of(new Evidence(false, spread + ", and hardly any have died"));
    }
    return Optional.empty();
  }

  /** With enough collections to tell the two apart, objects that died young do not count. */
  private boolean hardlyAnyDied() {
    List<Row> rows = last.all(source);
    long inUse = Rows.sum(rows, INUSE_SPACE);
    long allocated = Rows.sum(rows, ALLOC_SPACE);
    if (allocated == 0) {
      return false; // An earlier profile of a series has no history rows.
    }
    return last.profile().numericComment("collections").orElse(0) >= 8
        ? inUse >= 0.9 * Rows.sum(rows, SURVIVED_SPACE)
        : inUse + Rows.sum(rows, RECENT_SPACE) >= 0.9 * allocated;
  }

  /**
   * One growing array has a single age. Its trace is the dead copies that it outgrew: several
   * sizes, which sum to a small multiple of its own. A buffer that is built again and again leaves
   * far more.
   */
  private Optional<Evidence> outgrownCopies() {
    if (!isFewArrays() || bytes < LEAST_ARRAY_BYTES || !wasCopiedLately()) {
      return Optional.empty();
    }
    long size = largest().objectBytes();
    List<Row> history =
        last.all(source).stream().filter(row -> row.value(ALLOC_SPACE) > 0).toList();
    long smallerSizes =
        history.stream()
            .filter(row -> row.objectBytes() < size)
            .map(row -> Long.highestOneBit(row.objectBytes()))
            .distinct()
            .count();
    if (smallerSizes < 3 || Rows.sum(history, ALLOC_SPACE) > 3.5 * bytes) {
      return Optional.empty();
    }
    String text =
        "an array grew to %s by being copied, last %s before the collection"
            .formatted(
                Units.bytes(size), Units.millis(last.millis() - last.birthMillis(largest())));
    return Optional.of(new Evidence(false, text));
  }

  private List<Row> bornAfter(long millis) {
    return reachable.stream().filter(row -> last.birthMillis(row) > millis).toList();
  }

  private boolean isFewArrays() {
    return source.className().endsWith("[]") && largest().objectBytes() >= bytes / 4;
  }

  /** An array that doubles while it is filled at an even pace was last copied after half time. */
  private boolean wasCopiedLately() {
    return last.birthMillis(largest()) >= 0.45 * last.windowMillis();
  }

  private Row largest() {
    return reachable.stream().max(Comparator.comparingLong(Row::objectBytes)).orElseThrow();
  }
}
