// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Puts every pile at one checkpoint before the judge, and makes one suspect of each leak.
 *
 * <p>A leak may be spread over piles that are each too small to tell, so those are judged again
 * together with their neighbours. And it may fill several large piles, so those are joined.
 */
final class Hearing {
  /** A pile, and why it is suspected. */
  record Conviction(Pile pile, Finding finding) {}

  private final Piles piles;
  private final LeakJudge judge;
  private final List<Conviction> leaks;
  private final List<Conviction> convictions = new ArrayList<>();
  private final List<Pile> cleared = new ArrayList<>();

  /** Takes the checkpoints up to the one at which the piles are judged. */
  Hearing(Series series, List<Checkpoint> checkpoints) {
    this.piles = new Piles(series, checkpoints);
    this.judge = new LeakJudge(series, checkpoints);
    List<Pile> fragments = new ArrayList<>();
    for (Pile pile : piles.all()) {
      if (judge.isFragment(pile)) {
        fragments.add(pile);
      } else {
        judge
            .judge(pile)
            .ifPresentOrElse(
                finding -> convictions.add(new Conviction(pile, finding)), () -> cleared.add(pile));
      }
    }
    // Every program loads some classes, which must not be taken for a part of another leak.
    fragments.stream()
        .collect(Collectors.partitioningBy(pile -> pile.isMostly(Exhaustion.METASPACE::has)))
        .values()
        .forEach(this::judgeFragments);
    convictions.sort(Comparator.comparingLong(each -> -each.pile.bytes()));
    leaks =
        Kinship.group(convictions, each -> Kinship.of(each.pile, piles, judge)).stream()
            .map(this::joined)
            .toList();
  }

  Piles piles() {
    return piles;
  }

  LeakJudge judge() {
    return judge;
  }

  List<Conviction> convictions() {
    return leaks;
  }

  List<Pile> cleared() {
    return cleared;
  }

  /**
   * A fragment is judged with those of its method, alone, with those of its caller, and with all.
   */
  private void judgeFragments(List<Pile> fragments) {
    List<Pile> left =
        judgeTogether(
            fragments, pile -> List.of(pile.isSoft(), piles.callsOf(pile).get(0).method()));
    left = judgeTogether(left, pile -> pile.alive().get(0));
    left =
        judgeTogether(
            left,
            pile ->
                List.of(
                    pile.isSoft(), Series.last(piles.callsOf(pile).stream().limit(2).toList())));
    if (!left.isEmpty()) {
      Pile rest = Pile.joining(left);
      judge
          .judge(rest)
          .filter(Finding::isStrong)
          .ifPresentOrElse(
              finding ->
                  convictions.add(
                      new Conviction(
                          rest,
                          finding.with(
                              false, "it is spread over many places, each too small to judge"))),
              () -> cleared.add(rest));
    }
  }

  /** Returns the fragments that are still not suspected. */
  private List<Pile> judgeTogether(List<Pile> fragments, Function<Pile, Object> circle) {
    List<Pile> left = new ArrayList<>();
    for (List<Pile> members :
        fragments.stream()
            .collect(Collectors.groupingBy(circle, LinkedHashMap::new, Collectors.toList()))
            .values()) {
      Pile together = Pile.joining(members);
      judge
          .judge(together)
          .ifPresentOrElse(
              finding -> convictions.add(new Conviction(together, finding)),
              () -> left.addAll(members));
    }
    return left;
  }

  private Conviction joined(List<Conviction> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Pile whole = Pile.joining(parts.stream().map(Conviction::pile).toList());
    Finding best =
        parts.stream()
            .map(Conviction::finding)
            .filter(Finding::isStrong)
            .findFirst()
            .orElse(parts.get(0).finding);
    return new Conviction(
        whole,
        judge.judge(whole).filter(finding -> finding.isStrong() || !best.isStrong()).orElse(best));
  }
}
