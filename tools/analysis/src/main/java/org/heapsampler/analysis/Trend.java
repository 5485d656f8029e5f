// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.List;

/**
 * The latest unbroken climb of one source across a series. A rise is a growth, beyond the noise,
 * over the level of the rise before; so a slow leak rises every few checkpoints, and an array each
 * time it is copied.
 *
 * @param rises since the last fall
 * @param start where the climb began
 * @param top where it last rose
 */
record Trend(int rises, Checkpoint start, Checkpoint top) {
  /** Large objects are counted exactly, so the margin alone would take any wobble for a move. */
  private static final double LEAST_RISE = 0.01;

  private static final double LEAST_FALL = 0.1;

  static Trend of(List<Checkpoint> series, Checkpoint.Source source) {
    Trend trend = new Trend(0, series.get(0), series.get(0));
    Checkpoint previous = series.get(0);
    for (Checkpoint next : series.subList(1, series.size())) {
      long level = Rows.sum(trend.top.all(source), REACHABLE_SPACE);
      Estimate growth = next.growthSince(trend.top, source);
      if (growth.value() > Math.max((double) growth.margin(), LEAST_RISE * level)) {
        boolean fromNothing = Rows.sum(previous.all(source), REACHABLE_SPACE) == 0;
        trend = new Trend(trend.rises + 1, fromNothing ? previous : trend.start, next);
      } else if (-growth.value() > Math.max((double) growth.margin(), LEAST_FALL * level)) {
        trend = new Trend(0, next, next);
      }
      previous = next;
    }
    return trend;
  }

  /** Returns whether the climb has stopped, or tails off as a cache does that nears its size. */
  boolean hasLevelledOff(List<Checkpoint> series, Checkpoint.Source source) {
    Checkpoint last = series.get(series.size() - 1);
    Estimate sinceTop = last.growthSince(top, source);
    double halfExpected = pace(start, top, source) * (last.windowMillis() - top.millis()) / 2;
    Checkpoint middle = Checkpoint.nearest(series, (start.millis() + last.windowMillis()) / 2);
    // Noise alone makes a rise now and then, so the later half must pass a stricter test.
    Estimate later = last.growthSince(middle, source);
    return sinceTop.value() + sinceTop.margin() < halfExpected
        || later.value() <= later.margin(3)
        || pace(middle, last, source) < 0.4 * pace(start, middle, source);
  }

  /** Returns the growth per millisecond of sampling. */
  private static double pace(Checkpoint from, Checkpoint to, Checkpoint.Source source) {
    long millis = Math.max(1, to.windowMillis() - from.windowMillis());
    return (double) to.growthSince(from, source).value() / millis;
  }
}
