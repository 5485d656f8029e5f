// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.heapsampler.api.Row;

/** Describes a suspected pile for people. */
final class Suspects {
  static final String ONLY_SOFT =
      "only soft references hold it, so the JVM frees it before the heap runs out";

  private Suspects() {}

  static Suspect.Confidence confidence(boolean isSoft, Finding finding) {
    return isSoft
        ? Suspect.Confidence.SOFT
        : finding.isStrong() ? Suspect.Confidence.LIKELY : Suspect.Confidence.POSSIBLE;
  }

  static Suspect of(Pile pile, Finding finding, Piles piles) {
    Row typical = piles.typicalRow(pile);
    int level = piles.levelOf(typical);
    Optional<Holders.Choice> holder = piles.holderOf(pile);
    boolean isSoft = pile.isSoft();
    List<String> evidence = new ArrayList<>();
    holder
        .flatMap(Holders.Choice::piling)
        .ifPresent(
            things -> evidence.add(things + " accumulate, and each keeps its objects alive"));
    if (isSoft) {
      evidence.add(ONLY_SOFT);
    }
    evidence.addAll(finding.reasons());
    return new Suspect(
        piles.lineOf(typical),
        largestFirst(pile, piles::lineOf),
        largestFirst(pile, Rows::className).stream().map(Suspect.Site::name).toList(),
        Estimate.of(pile.alive(), REACHABLE_SPACE),
        confidence(isSoft, finding),
        List.copyOf(evidence),
        Births.byTenth(pile),
        List.copyOf(typical.stack()),
        Outline.callers(typical.stack(), level, piles.application()),
        Outline.callees(typical.stack(), level),
        holder.map(
            choice ->
                new Suspect.Holder(
                    choice.name(),
                    choice.path().elements(),
                    Outline.path(choice.path(), choice.index()))),
        pile.end().profile().comment("pid"));
  }

  private static List<Suspect.Site> largestFirst(Pile pile, Function<Row, String> name) {
    return Rows.groupBy(pile.alive(), name).entrySet().stream()
        .map(group -> new Suspect.Site(group.getKey(), Rows.sum(group.getValue(), REACHABLE_SPACE)))
        .sorted(Comparator.comparingLong(site -> -site.bytes()))
        .toList();
  }
}
