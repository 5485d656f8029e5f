// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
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
    boolean isNative = pile.end().profile().isNative();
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
        isNative ? List.of() : names(pile, Rows::className),
        isNative ? names(pile, Rows::source) : List.of(),
        Estimate.of(pile.alive(), pile.type()),
        confidence(isSoft, finding),
        List.copyOf(evidence),
        Stream.concat(
                Pools.advice(pile).stream(),
                Cleanup.of(pile).flatMap(each -> each.advice(pile)).stream())
            .toList(),
        Births.byTenth(pile),
        List.copyOf(typical.stack()),
        Outline.callers(typical.stack(), level, piles.application()),
        Outline.callees(typical.stack(), level),
        holder.map(Suspects::holder),
        pile.end().profile().comment("pid"));
  }

  static Suspect.Holder holder(Holders.Choice choice) {
    return new Suspect.Holder(
        choice.name(), choice.path().elements(), Outline.path(choice.path(), choice.index()));
  }

  private static List<String> names(Pile pile, Function<Row, String> name) {
    return largestFirst(pile, name).stream().map(Suspect.Site::name).toList();
  }

  private static List<Suspect.Site> largestFirst(Pile pile, Function<Row, String> name) {
    return Rows.groupBy(pile.alive(), name).entrySet().stream()
        .map(group -> new Suspect.Site(group.getKey(), Rows.sum(group.getValue(), pile.type())))
        .sorted(Comparator.comparingLong(site -> -site.bytes()))
        .toList();
  }
}
