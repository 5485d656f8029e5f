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

  /** Returns whether the growth since the last rise is clearly under half of the climb's pace. */
  boolean hasLevelledOff(Checkpoint last, Checkpoint.Source source) {
    double pace = (double) top.growthSince(start, source).value() / (top.millis() - start.millis());
    Estimate since = last.growthSince(top, source);
    return since.value() + since.margin() < pace * (last.windowMillis() - top.millis()) / 2;
  }
}
