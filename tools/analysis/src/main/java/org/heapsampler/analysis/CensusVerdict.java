// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What censuses alone say about leaks. */
final class CensusVerdict {
  private static final int HOLDERS_NAMED = 3;

  private CensusVerdict() {}

  /** Takes the suspects that samples have shown already, and does not repeat them. */
  static Verdict of(CensusSeries series, List<Suspect> known) {
    List<Suspect> suspects = new ArrayList<>();
    for (Holding holding : series.holdings()) {
      CensusJudge.judge(series, holding)
          .filter(charge -> !isNamed(holding, known) && !isNamed(holding, suspects))
          .ifPresent(charge -> suspects.add(suspect(series, holding, charge, series.last())));
    }
    List<String> notes = new ArrayList<>(series.leftOut().stream().toList());
    if (series.size() < 2 && suspects.isEmpty()) {
      return new Verdict(suspects, Optional.of(obstacle(series)), notes, Optional.empty(), true);
    }
    if (series.size() < 3) {
      notes.add(
          series.size() == 1
              ? "One census cannot show whether anything grows."
              : "Two censuses cannot tell steady growth from a single step, or from work in progress. A third can.");
    }
    Optional<OutsideHeap> outside = Optional.empty();
    if (series.size() > 1) {
      notes.add(
          "A leak of under %s in these %s would not have shown; in a field of the application, one of under %s."
              .formatted(
                  Units.bytes(Holding.LEAST_GROWTH),
                  Units.millis(series.millis(series.last()) - series.millis(0)),
                  Units.bytes(Holding.LEAST_APPLICATION_GROWTH)));
      notes.addAll(
          account(
              series, 0, series.last(), Stream.concat(known.stream(), suspects.stream()).toList()));
      outside = Optional.of(OutsideHeap.of(series.censuses()));
    }
    return new Verdict(suspects, Optional.empty(), notes, outside, true);
  }

  private static String obstacle(CensusSeries series) {
    if (series.size() == 0) {
      return "no census is complete.";
    }
    return "one census shows what is in the heap, but not what grows.%s Take two more, some minutes apart, and give all three."
        .formatted(largest(series, 0).map(" The largest holder is %s."::formatted).orElse(""));
  }

  private static Optional<String> largest(CensusSeries series, int census) {
    return series.holdings().stream()
        .max(Comparator.comparingLong(holding -> holding.at(census).memory()))
        .map(holding -> holding.name() + ", with " + Units.bytes(holding.at(census).memory()));
  }

  /** Returns sentences on the whole heap between two censuses, and on growth that is no suspect. */
  static List<String> account(CensusSeries series, int from, int to, List<Suspect> suspects) {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "The censuses cover the whole heap, which went from %s to %s.%s"
            .formatted(
                Units.bytes(series.census(from).total(INUSE_SPACE)),
                Units.bytes(series.census(to).total(INUSE_SPACE)),
                largest(series, to).map(" Its largest holder is %s."::formatted).orElse("")));
    List<String> others =
        series.holdings().stream()
            .filter(holding -> holding.hasGrown(from, to) && !isNamed(holding, suspects))
            .sorted(Comparator.comparingLong(holding -> -holding.growth(from, to)))
            .limit(HOLDERS_NAMED)
            .map(holding -> holding.name() + " by " + Units.bytes(holding.growth(from, to)))
            .toList();
    if (!others.isEmpty()) {
      sentences.add(
          "These also grew, though not in a way that shows a leak: "
              + String.join(", ", others)
              + ".");
    }
    return sentences;
  }

  /** A library may keep each entry in several maps of one class, and that is one leak. */
  static boolean isNamed(Holding holding, List<Suspect> suspects) {
    return suspects.stream()
        .flatMap(suspect -> suspect.holder().stream())
        .anyMatch(
            holder -> holder.field().equals(holding.name()) || holding.isBeside(holder.field()));
  }

  /** Describes a holder of which no line is known. */
  static Suspect suspect(CensusSeries series, Holding holding, CensusJudge.Charge charge, int to) {
    List<String> evidence = new ArrayList<>();
    if (holding.isSoft()) {
      evidence.add(Suspects.ONLY_SOFT);
    }
    if (holding.growth(charge.from(), to) > 0) {
      series.piling(holding, charge.from(), to).ifPresent(evidence::add);
      evidence.add(series.describe(holding, charge.from(), to));
    }
    evidence.addAll(charge.finding().reasons());
    return new Suspect(
        holding.name(),
        List.of(),
        holding.classNames(to),
        List.of(),
        new Estimate(holding.at(to).memory(), 0, 0),
        Suspects.confidence(holding.isSoft(), charge.finding()),
        List.copyOf(evidence),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.of(holding.describe()),
        series.census(to).comment("pid"));
  }
}
