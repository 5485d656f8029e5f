// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.heapsampler.api.Row;

/**
 * Decides whether a pile keeps growing.
 *
 * <p>It first asks whether the pile's objects die. If hardly any do, their ages are the history of
 * its growth ({@link AgePattern}). If they do, only its size from checkpoint to checkpoint can tell
 * ({@link Trend}). It asks by the time of day, and then by the other {@link Clock}s, since growth
 * that stops for lack of requests or of room is no sign of innocence.
 */
final class LeakJudge {
  private static final long LEAST_BYTES = 16 * 1024;

  /** The JDK's libraries take some tens of kilobytes, bit by bit, in any program. */
  private static final long LEAST_NATIVE_BYTES = 64 * 1024;

  private final long leastBytes;
  private final Series series;
  private final Checkpoint end;
  private final Clock time;
  private final Clock work;
  private final Optional<Shortage> shortage;
  private final Clock untilFull;

  /** Takes the checkpoints up to the one at which the piles are judged. */
  LeakJudge(Series series, List<Checkpoint> checkpoints) {
    this.leastBytes = series.isNative() ? LEAST_NATIVE_BYTES : LEAST_BYTES;
    this.series = series;
    this.end = Series.last(checkpoints);
    this.time = Clock.ofTime(end.windowMillis());
    this.work = series.workClock(end.windowMillis());
    this.shortage = Shortage.at(end, series);
    this.untilFull =
        shortage.isPresent() ? series.workClock(HeapUse.filledAtMillis(checkpoints)) : work;
  }

  /**
   * Returns whether a pile is too small to be cleared or convicted alone, and may be part of one.
   */
  boolean isFragment(Pile pile) {
    boolean isSmall =
        pile.bytes() < leastBytes
            || Rows.samples(pile.alive(), pile.type()) < AgePattern.ENOUGH_SAMPLES;
    return isSmall
        && pile.mostDied() <= pile.bytes() / 4
        && pile.alive().stream().allMatch(row -> row.weight() > 1.2 || pile.bytes() < leastBytes);
  }

  /** Returns nothing for a pile that is innocent, or too small to tell. */
  Optional<Finding> judge(Pile pile) {
    if (pile.bytes() < leastBytes) {
      return Optional.empty();
    }
    Optional<Finding> finding = by(time, pile);
    if (!isStrong(finding)) {
      Optional<Finding> byWork = byWork(pile);
      finding = isStrong(byWork) || finding.isEmpty() ? byWork : finding;
    }
    // In a recording of months, the leak of the last week is too young for its ages to tell.
    if (finding.isEmpty()
        && pile.mostDied() <= pile.bytes() / 10
        && Rows.sum(pile.bornAfter(end.windowMillis() * 8 / 10), pile.type()) > pile.bytes() / 2) {
      finding = new Trend(pile, time).youngClimb();
    }
    Shortage full = shortage.filter(each -> pile.isMostly(each.has())).orElse(null);
    if (full != null && pile.bytes() >= end.profile().filter(full.has()).total(end.type()) / 10) {
      Optional<Finding> filling = isStrong(finding) ? finding : by(untilFull, pile);
      if (filling.isPresent()) {
        return Optional.of(filling.get().with(true, "it grew until " + full.past()));
      }
      if (finding.isEmpty() && pile.bytes() >= full.size() / 3) {
        return Finding.of(false, full.present() + ", and this is over a third of it");
      }
    }
    return finding
        .flatMap(found -> inViewOfWhatFollowed(pile, found))
        .flatMap(found -> inViewOfStacks(pile, found))
        .flatMap(found -> Cleanup.review(pile, found))
        .map(found -> inViewOfResidentMemory(pile, found));
  }

  private static boolean isStrong(Optional<Finding> finding) {
    return finding.filter(Finding::isStrong).isPresent();
  }

  private Optional<Finding> byWork(Pile pile) {
    boolean allocationFell = work.position(end.windowMillis() * 8 / 10) > 0.92;
    if (!allocationFell) {
      return by(work, pile);
    }
    // A service that has started and waits for its first request has the same shape.
    return StartUp.mayHaveMade(pile)
        ? Optional.empty()
        : by(work, pile)
            .map(
                found ->
                    found.with(
                        false, "it stopped growing only when the program's allocation fell"));
  }

  private static Optional<Finding> by(Clock clock, Pile pile) {
    Births births = new Births(pile, clock);
    Trend trend = new Trend(pile, clock);
    AgePattern ages = new AgePattern(births, AgePattern.Words.of(pile.end().profile()));
    Optional<Finding> finding;
    if (isLasting(pile, clock, trend)) {
      // If no checkpoint has met its objects, none could see them die.
      boolean isSure =
          pile.historyShowsFewDeaths() || Series.last(pile.earlier()).bytes() >= pile.bytes() / 4;
      finding =
          ages.ofLastingObjects()
              .flatMap(found -> Finding.both(trend.growth(), Optional.of(found.atMost(isSure))));
    } else if (trend.isKnown()) {
      // A leak may share its line with a cache whose noise hides it from the trend.
      double expected = births.thirds(Clock.START_UP).get(0).value() / 0.3;
      boolean seriesDenies =
          trend.mostGrowth().orElse(0) < 0.5 * expected
              || (trend.hasGrownLately() && trend.climb().isEmpty() && trend.hasLevelledOff());
      Optional<Finding> old =
          seriesDenies
              ? Optional.empty()
              : ages.ofOldObjects(trend.hasGrownLately())
                  .map(found -> found.atMost(trend.hasGrownLately()));
      finding = Finding.both(trend.climb(), old);
    } else {
      finding = ages.ofOldObjects(false);
    }
    Optional<Finding> arrays =
        isStrong(finding) ? Optional.empty() : GrowingArrays.in(pile, clock, trend);
    return isStrong(arrays) || finding.isEmpty() ? arrays : finding;
  }

  /** Returns whether hardly any of its objects die. */
  private static boolean isLasting(Pile pile, Clock clock, Trend trend) {
    if (!trend.isKnown()) {
      return pile.historyShowsFewDeaths();
    }
    List<Row> added =
        pile.alive().stream()
            .filter(row -> clock.position(pile.end().birthMillis(row)) > Clock.START_UP)
            .toList();
    return pile.mostDied() <= 0.1 * Rows.sum(added, pile.type());
  }

  /** What has survived since the last whole-heap collection is the most that it can have added. */
  private Optional<Finding> inViewOfWhatFollowed(Pile pile, Finding finding) {
    if (series.unexaminedMillis() < end.windowMillis() / 6 || pile.latest().isEmpty()) {
      return Optional.of(finding);
    }
    long since = Rows.unexamined(pile.latest());
    double workBefore = series.work().until(end.millis());
    double workSince = series.work().until(Long.MAX_VALUE) - workBefore;
    double expected =
        pile.bytes()
            * Math.min(
                workSince / Math.max(workBefore, 1),
                (double) series.unexaminedMillis() / end.windowMillis());
    if (since + 4 * series.followRate() < 0.2 * expected
        && pile.alive().stream().noneMatch(row -> row.objectBytes() > pile.bytes() / 4)) {
      return Optional.empty();
    }
    String reason =
        "up to %s more has come in the %s since the last whole-heap collection"
            .formatted(Units.bytes(since), Units.millis(series.unexaminedMillis()));
    return Optional.of(finding.with(finding.isStrong() && !series.isMostlyUnexamined(), reason));
  }

  /** Start-up may take much of a short recording. It is suspect only if it goes on to the end. */
  private Optional<Finding> inViewOfStacks(Pile pile, Finding finding) {
    if (StartUp.isOrdinaryClassLoading(pile)) {
      return Optional.empty();
    }
    if (!StartUp.mayHaveMade(pile)) {
      return Optional.of(finding);
    }
    long millis = Work.samplingMillis(series.latest());
    return Rows.sum(pile.bornAfter(millis * 3 / 4), pile.type()) < pile.bytes() / 8
        ? Optional.empty()
        : Optional.of(
            finding.with(
                false,
                "but nearly every sample has a stack of its own, as in start-up or one large job"));
  }

  /**
   * A full native cache that replaces entries from before the recording takes in as a leak does,
   * but the process does not grow. Neither does it for memory that is never touched, so a doubt is
   * all that follows.
   */
  private Finding inViewOfResidentMemory(Pile pile, Finding finding) {
    return series.isNative() && ResidentGrowth.mayHaveReplaced(pile.bytes(), end.profile())
        ? finding.with(
            false, "but the process has hardly grown, so it may only have replaced older memory")
        : finding;
  }

  /** Returns the largest steady leak that could hide in a pile that is not suspected. */
  long mostHidden(Pile pile) {
    Trend trend = new Trend(pile, time);
    // A leak that frees nothing has left a third of itself in each third.
    List<Long> tenths = Births.byTenth(pile);
    long leastThird =
        IntStream.of(1, 4, 7)
            .mapToLong(i -> tenths.get(i) + tenths.get(i + 1) + tenths.get(i + 2))
            .min()
            .orElse(0);
    long rate = series.followRate();
    long all = pile.bytes() + Estimate.of(pile.alive(), pile.type()).margin();
    long most =
        Math.round(
            (leastThird + new Estimate(leastThird, (double) leastThird * rate, rate).margin())
                / 0.3);
    if (!isLasting(pile, time, trend) && tenths.get(7) + tenths.get(8) + tenths.get(9) > 0) {
      // A backlog can be as large as all that is there, unless a series shows less growth.
      long added = all - tenths.get(0);
      most = Math.max(most, Math.min(added, trend.mostGrowth().orElse(added)));
    }
    return Math.min(most, all);
  }

  /** Returns whether objects replace each other in it, and no series shows whether it grows. */
  boolean needsSeries(Pile pile) {
    Trend trend = new Trend(pile, time);
    return !trend.isKnown() && !isLasting(pile, time, trend);
  }
}
