// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Checks a recording's samples against censuses from its two ends.
 *
 * <p>Samples show what a holder has <em>taken in</em> during the recording and still has. They
 * cannot show what it has let go of its older objects, and the censuses can: they give its net
 * growth. A leak grows by all that it takes in, and a full cache by nothing.
 */
final class CrossCheck {
  /** The pauses and collections around a census keep it so far from the recording's end. */
  private static final long SLACK_MILLIS = 15_000;

  /** A holder that grows by less than this part of what it takes in is replacing its entries. */
  private static final double REPLACING = 0.05;

  private static final long LARGE_FIELD_BYTES = 10 << 20;
  private static final long LEAST_CREEP_BYTES = 32 << 10;

  private final CensusSeries censuses;
  private final boolean hasOneCollection;
  private final int from;
  private final int to;
  private final Function<Row, Optional<Holding>> finder;
  private final Set<String> accounted = new HashSet<>();
  private final List<String> acquittals = new ArrayList<>();

  private CrossCheck(Series series, CensusSeries censuses, int from, int to, List<Suspect> known) {
    this.censuses = censuses;
    this.hasOneCollection = series.checkpoints().size() == 1;
    this.from = from;
    this.to = to;
    this.finder = censuses.finder();
    known.forEach(suspect -> suspect.holder().ifPresent(holder -> accounted.add(holder.field())));
  }

  /**
   * Returns nothing unless there is a complete census near each end of the recording.
   *
   * @param known the suspects of the JVM's other recordings
   */
  static Optional<CrossCheck> of(Series series, CensusSeries censuses, List<Suspect> known) {
    if (censuses.size() < 2) {
      return Optional.empty();
    }
    Profile latest = series.latest();
    long start = Censuses.uptimeMillis(latest) - latest.duration().toMillis();
    long length =
        series.isJudgeable()
            ? Series.last(series.checkpoints()).millis()
            : latest.duration().toMillis();
    int from = nearest(censuses, start);
    int to = nearest(censuses, start + length);
    long slack = length / 4 + SLACK_MILLIS;
    // A later first census would miss growth that the samples have seen.
    boolean isBracketed =
        from < to
            && censuses.millis(from) >= start - slack
            && censuses.millis(from) <= start + length / 4
            && censuses.millis(to) >= start + length * 3 / 4
            && censuses.millis(to) <= start + length + slack;
    return isBracketed
        ? Optional.of(new CrossCheck(series, censuses, from, to, known))
        : Optional.empty();
  }

  private static int nearest(CensusSeries censuses, long millis) {
    return Collections.min(
        IntStream.range(0, censuses.size()).boxed().toList(),
        Comparator.comparingLong(census -> Math.abs(censuses.millis(census) - millis)));
  }

  /** Returns the suspect with what the censuses add, or nothing if they clear it. */
  Optional<Suspect> review(Suspect suspect, Pile pile, Application application) {
    List<Holding> holdings = holdingsOf(pile);
    if (holdings.isEmpty()) {
      return Optional.of(suspect);
    }
    Holding main = holdings.get(0);
    long growth = holdings.stream().mapToLong(each -> Math.max(0, each.growth(from, to))).sum();
    Estimate intake = Estimate.of(pile.alive(), REACHABLE_SPACE);
    boolean replaces =
        !censuses.isFull()
            && growth < (intake.value() - intake.margin()) / 2
            && holdings.stream().mapToLong(each -> each.at(from).memory()).sum()
                >= intake.value() / 4
            && holdings.stream().mapToLong(each -> each.at(to).memory()).sum()
                >= intake.value() / 2;
    holdings.forEach(each -> accounted.add(each.name()));
    if (replaces
        && (growth < REPLACING * intake.value()
            || holdings.stream().noneMatch(each -> each.hasGrown(from, to)))) {
      acquittals.add(
          "%s took in %s from %s, but let go of as much that was older, so it is no suspect."
              .formatted(main.name(), Units.bytes(intake.value()), suspect.site()));
      return Optional.empty();
    }
    if (main.growth(from, to) <= 0) {
      return Optional.of(suspect);
    }
    List<String> evidence = new ArrayList<>(suspect.evidence());
    // The census has counted every owner on the path, so it may know a better holder.
    Suspect.Holder holder =
        suspect
            .holder()
            .filter(
                each ->
                    holdings.size() > 1 || !main.isApplications() || application.has(each.field()))
            .orElseGet(main::describe);
    boolean isSame = holder.field().equals(main.name());
    if (isSame) {
      evidence.add(censuses.describe(main, from, to));
    }
    // A cache that filled up during the recording has this shape too, unless its growth was steady.
    boolean isDoubtful =
        replaces
            && CensusJudge.judge(censuses, main)
                .filter(charge -> charge.finding().isStrong())
                .isEmpty();
    if (isDoubtful) {
      evidence.add("but most of what it took in only replaced older objects");
    }
    return Optional.of(
        suspect.with(
            suspect.classes(),
            isSame && holdings.size() == 1
                ? new Estimate(main.at(to).memory(), 0, 0)
                : suspect.reachable(),
            isDoubtful && suspect.strong() ? Suspect.Confidence.POSSIBLE : suspect.confidence(),
            evidence,
            Optional.of(holder)));
  }

  /** Returns the holders that have nearly all of a pile, largest part first; none if unknown. */
  private List<Holding> holdingsOf(Pile pile) {

    List<List<Row>> parts =
        new ArrayList<>(
            Rows.groupBy(pile.alive(), row -> finder.apply(row).map(Holding::name)).values());
    parts.sort(Comparator.comparingLong(rows -> -Rows.sum(rows, REACHABLE_SPACE)));
    List<Holding> holdings = new ArrayList<>();
    long found = 0;
    for (List<Row> rows : parts) {
      Optional<Holding> holding = finder.apply(rows.get(0));
      if (holding.isPresent() && found < 0.9 * pile.bytes()) {
        holdings.add(holding.get());
        found += Rows.sum(rows, REACHABLE_SPACE);
      }
    }
    // A shared object may have another first holder by the time of the census.
    boolean haveIt =
        holdings.stream().mapToLong(each -> each.at(to).bytes()).sum() >= pile.bytes() / 4;
    return haveIt && found >= 0.75 * pile.bytes() ? holdings : byClass(pile);
  }

  /**
   * Where paths cannot tell, a pile's holder shows if no other has enough of its main class, or
   * gained about as much of it.
   */
  private List<Holding> byClass(Pile pile) {
    List<Row> rows = Rows.largestGroup(pile.alive(), REACHABLE_SPACE, Rows::className);
    Estimate intake = Estimate.of(rows, REACHABLE_SPACE);
    String name = Rows.className(rows.get(0));
    long all = censuses.holdings().stream().mapToLong(each -> each.memoryOf(name, to)).sum();
    for (Holding holding : censuses.holdings()) {
      long has = holding.memoryOf(name, to);
      if (has >= intake.value() / 2 && all - has < intake.value() / 4) {
        return List.of(holding);
      }
    }
    List<Holding> matches =
        censuses.holdings().stream()
            .filter(
                each -> {
                  long growth = each.memoryOf(name, to) - each.memoryOf(name, from);
                  return growth > intake.value() / 2 && growth < 2 * intake.value();
                })
            .toList();
    return matches.size() == 1 ? matches : List.of();
  }

  /** Returns the suspects that only the censuses show, each with its lines if it has samples. */
  List<Suspect> others(Optional<Hearing> hearing, List<Suspect> known) {
    List<Suspect> suspects = new ArrayList<>();
    for (Holding holding : censuses.holdings()) {
      if (accounted.contains(holding.name())
          || CensusVerdict.isNamed(holding, known)
          || CensusVerdict.isNamed(holding, suspects)
          || holding.at(to).memory() < Holding.LEAST_APPLICATION_GROWTH) {
        continue;
      }
      Optional<Pile> pile = hearing.flatMap(each -> samplesOf(holding, each.piles()));
      Optional<CensusJudge.Charge> charge =
          censuses.size() > 2
              ? CensusJudge.judge(censuses, holding)
              : CensusJudge.fillsHeap(censuses, holding).or(() -> growsUnseen(holding, pile));
      if (charge.isPresent()) {
        Suspect suspect = CensusVerdict.suspect(censuses, holding, charge.get(), censuses.last());
        suspects.add(
            pile.map(
                    each ->
                        Suspects.of(each, charge.get().finding(), hearing.orElseThrow().piles()))
                .map(
                    lines ->
                        lines.with(
                            suspect.classes(),
                            suspect.reachable(),
                            suspect.confidence(),
                            suspect.evidence(),
                            Optional.of(holding.describe())))
                .orElse(suspect));
      }
    }
    return suspects;
  }

  private Optional<Pile> samplesOf(Holding holding, Piles piles) {
    List<Row> rows =
        piles.end().reachable().stream()
            .filter(row -> finder.apply(row).map(Holding::name).equals(Optional.of(holding.name())))
            .toList();
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(new Pile(piles.end(), rows, List.of(), List.of()));
  }

  /**
   * One rise is little to go by, so where there are enough samples, their verdict stands. It counts
   * where the holder had filled much of the heap before, or where samples cannot tell.
   */
  private Optional<CensusJudge.Charge> growsUnseen(Holding holding, Optional<Pile> pile) {

    Amount before = holding.at(from);
    long growth = holding.growth(from, to);
    List<Row> rows = pile.map(Pile::alive).orElse(List.of());
    Estimate intake = Estimate.of(rows, REACHABLE_SPACE);
    boolean keepsAll = growth >= (intake.value() - intake.margin()) / 2;
    boolean wasLarge =
        before.memory() >= censuses.census(from).total(INUSE_SPACE) / 10
            || (holding.isApplications() && before.memory() >= LARGE_FIELD_BYTES);
    // A leak that took days to get so large adds very little in a recording of minutes.
    boolean creeps =
        wasLarge
            && holding.isApplications()
            && growth >= LEAST_CREEP_BYTES
            && holding.at(to).objects() > before.objects();
    if (!creeps && !holding.hasGrown(from, to)) {
      return Optional.empty();
    }
    boolean isOld =
        wasLarge
            && before.memory() >= growth
            && (Rows.samples(rows, REACHABLE_SPACE) < 2 * AgePattern.ENOUGH_SAMPLES
                || pile.filter(CrossCheck::wasFedThroughout).isPresent());
    String reason;
    if (holding.at(to).nativeBytes() - before.nativeBytes() > growth / 2
        && holding.isApplications()) {
      reason = "samples cannot show whether that goes on";
    } else if (keepsAll && isOld) {
      reason = "most of it is older than the recording, and it is still growing";
    } else if (hasOneCollection
        && growth >= Math.max(LARGE_FIELD_BYTES, before.memory() / 4)
        && before.memory() >= growth / 10) {
      reason = "one collection cannot show whether that goes on";
    } else if (keepsAll
        && holding.isApplications()
        && Rows.samples(rows, REACHABLE_SPACE) < AgePattern.ENOUGH_SAMPLES
        && pile.filter(CrossCheck::wasFedThroughout).isPresent()) {
      reason = "its few samples are from both early and late in the recording";
    } else {
      return Optional.empty();
    }
    return Finding.of(false, reason).map(finding -> new CensusJudge.Charge(finding, from));
  }

  private static boolean wasFedThroughout(Pile pile) {
    List<Long> tenths = Births.byTenth(pile);
    return tenths.subList(1, 5).stream().anyMatch(bytes -> bytes > 0)
        && tenths.subList(6, 10).stream().anyMatch(bytes -> bytes > 0);
  }

  /** Returns what takes the place of a warning about the older part of the heap. */
  List<String> sentences(List<Suspect> suspects) {
    return Stream.concat(
            acquittals.stream(), CensusVerdict.account(censuses, from, to, suspects).stream())
        .toList();
  }
}
