// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides from a series of censuses whether a holder keeps growing. */
final class CensusJudge {
  /** Growth that keeps less of its pace than this is levelling off. */
  private static final double LEAST_PACE = 0.4;

  /** Growth that keeps this much of its pace is steady. */
  private static final double STEADY_PACE = 0.6;

  /**
   * Why a holder is suspected.
   *
   * @param from the census from which it grew
   */
  record Charge(Finding finding, int from) {}

  private final CensusSeries series;
  private final Holding holding;
  private final long[] levels;
  private final int end;

  private CensusJudge(CensusSeries series, Holding holding) {
    this.series = series;
    this.holding = holding;
    this.levels =
        IntStream.range(0, series.size()).mapToLong(i -> holding.at(i).memory()).toArray();
    this.end = series.last();
  }

  static Optional<Charge> judge(CensusSeries series, Holding holding) {
    CensusJudge judge = new CensusJudge(series, holding);
    return judge.fillsHeap().or(judge::climbs);
  }

  /** Nothing can grow in a full heap, so there a level line is no sign of innocence. */
  static Optional<Charge> fillsHeap(CensusSeries series, Holding holding) {
    return new CensusJudge(series, holding).fillsHeap();
  }

  private Optional<Charge> fillsHeap() {
    long bytes = holding.at(end).bytes();
    if (bytes < Holding.LEAST_GROWTH
        || !series.isFull()
        || bytes < series.census(end).total(INUSE_SPACE) / 3) {
      return Optional.empty();
    }
    Finding finding =
        levels[end] >= 1.25 * levels[0]
            ? new Finding(true, List.of("it grew until the heap was full"))
            : new Finding(false, List.of("the heap is full, and this is over a third of it"));
    return Optional.of(new Charge(finding, 0));
  }

  /** Judges the climb since the holder was last at its lowest. */
  private Optional<Charge> climbs() {
    int start = 0;
    for (int i = 1; i <= end; i++) {
      start = levels[i] <= levels[start] ? i : start;
    }
    long growth = levels[end] - levels[start];
    long fall = largestFall();
    if (!holding.hasGrown(start, end) || fall > growth / 2) {
      return Optional.empty();
    }
    if (end - start == 1) {
      return charge(false, "but one rise cannot show whether that goes on", start);
    }
    // Start-up may have filled it quickly, so only the later half of the climb counts.
    int half = Math.min((start + end) / 2, end - 2);
    double pace = paceKept(half, (half + end + 1) / 2);
    if (!holding.hasGrown(half, end) || pace < LEAST_PACE || hasStopped(start)) {
      return Optional.empty();
    }
    if (fall > growth / 10) {
      return charge(false, "but it also shrank in between", start);
    }
    // A working set that comes and goes may well rise twice in a row.
    if (end - start < Math.min(end / 2, 4)) {
      return charge(false, "but it began only lately", start);
    }
    return pace < STEADY_PACE
        ? charge(false, "but it is slowing", start)
        : charge(true, "it kept its pace to the last census", start);
  }

  private static Optional<Charge> charge(boolean isStrong, String reason, int from) {
    return Finding.of(isStrong, reason).map(finding -> new Charge(finding, from));
  }

  private long largestFall() {
    long top = 0;
    long fall = 0;
    for (long level : levels) {
      top = Math.max(top, level);
      fall = Math.max(fall, top - level);
    }
    return fall;
  }

  /**
   * Returns the pace after the middle census, as a part of the pace before it. Some people take a
   * census every minute and some after each batch of work, so either measure will do.
   */
  private double paceKept(int from, int middle) {
    double ratio =
        (double) (levels[end] - levels[middle]) / Math.max(levels[middle] - levels[from], 1);
    double byTime =
        (double) (series.millis(middle) - series.millis(from))
            / Math.max(series.millis(end) - series.millis(middle), 1);
    return ratio * Math.max((double) (middle - from) / (end - middle), Math.min(byTime, 4));
  }

  /** Returns whether it has been level of late, and for longer than it ever paused before. */
  private boolean hasStopped(int start) {
    long leastRise = (levels[end] - levels[start]) / (10L * (end - start));
    int longestPause = 0;
    int lastRise = start;
    for (int i = start + 1; i <= end; i++) {
      if (levels[i] - levels[i - 1] > leastRise) {
        longestPause = Math.max(longestPause, i - 1 - lastRise);
        lastRise = i;
      }
    }
    // What came with the first rise was start-up, and would dwarf any later one.
    return lastRise > start + 1
        && end - lastRise > longestPause
        && end - lastRise >= 0.15 * (end - start)
        && !holding.hasGrown(lastRise, end);
  }
}
