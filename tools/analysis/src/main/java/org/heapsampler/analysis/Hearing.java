// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Row;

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
  private final Application application;
  private final List<Conviction> convictions = new ArrayList<>();
  private final List<Pile> cleared = new ArrayList<>();

  /** Takes the checkpoints up to the one at which the piles are judged. */
  Hearing(Series series, List<Checkpoint> checkpoints) {
    this.piles = new Piles(series, checkpoints);
    this.judge = new LeakJudge(series, checkpoints);
    this.application = series.application();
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
    judgeFragments(fragments);
    joinPartsOfOneLeak();
  }

  Piles piles() {
    return piles;
  }

  LeakJudge judge() {
    return judge;
  }

  List<Conviction> convictions() {
    return convictions;
  }

  List<Pile> cleared() {
    return cleared;
  }

  /** The circles widen from one method to all that is left. */
  private void judgeFragments(List<Pile> fragments) {
    List<Pile> left = judgeTogether(fragments, pile -> isSoft(pile) + methodOf(pile));
    left = judgeTogether(left, pile -> new Object());
    left = judgeTogether(left, pile -> isSoft(pile) + callerOf(pile));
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

  /** Joins each conviction to the first larger one that is of the same leak. */
  private void joinPartsOfOneLeak() {
    convictions.sort(Comparator.comparingLong(each -> -each.pile.bytes()));
    List<Part> parts = convictions.stream().map(this::part).toList();
    Map<String, Long> linesByMethod =
        parts.stream()
            .collect(
                Collectors.groupingBy(
                    Part::method, Collectors.summingLong(part -> part.lines.size())));
    List<List<Part>> leaks = new ArrayList<>();
    for (Part part : parts) {
      boolean buildsOneObject =
          linesByMethod.getOrDefault(part.method, 0L) >= 3 || part.method.endsWith(".<init>");
      List<List<Part>> same =
          leaks.stream()
              .filter(
                  leak -> leak.stream().anyMatch(other -> areOneLeak(part, other, buildsOneObject)))
              .toList();
      if (same.isEmpty()) {
        leaks.add(new ArrayList<>(List.of(part)));
      } else {
        same.stream().skip(1).forEach(same.get(0)::addAll);
        same.get(0).add(part);
        leaks.removeIf(
            leak -> same.stream().skip(1).anyMatch(joined -> joined.get(0).equals(leak.get(0))));
      }
    }
    convictions.clear();
    leaks.forEach(leak -> convictions.add(joined(leak.stream().map(Part::conviction).toList())));
  }

  /** A conviction, and where its objects come from. */
  private record Part(
      Conviction conviction,
      String line,
      Set<String> lines,
      String method,
      List<String> callers,
      Optional<String> holder,
      boolean isSoft) {}

  private Part part(Conviction conviction) {
    Pile pile = conviction.pile;
    Row row = piles.typicalRow(pile);
    List<String> callers =
        row.stack().stream()
            .skip(piles.levelOf(row) + 1L)
            .filter(frame -> application.has(frame.method()))
            .map(Frame::toString)
            .toList();
    Set<String> lines = pile.alive().stream().map(piles::lineOf).collect(Collectors.toSet());
    return new Part(
        conviction,
        piles.lineOf(row),
        lines,
        methodOf(pile),
        callers,
        piles.holderOf(row).map(Holders.Choice::name),
        isSoft(pile));
  }

  private boolean areOneLeak(Part a, Part b, boolean buildsOneObject) {
    if (a.isSoft != b.isSoft) {
      return false;
    }
    if (a.holder.isPresent() && b.holder.isPresent()) {
      // A library may keep each entry in several maps of its own.
      return a.line.equals(b.line)
          && !(application.has(a.holder.get()) && application.has(b.holder.get()));
    }
    return a.line.equals(b.line)
        || a.callers.contains(b.line)
        || b.callers.contains(a.line)
        || (buildsOneObject && a.method.equals(b.method));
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

  private String methodOf(Pile pile) {
    Row row = piles.typicalRow(pile);
    return row.stack().get(piles.levelOf(row)).method();
  }

  private String callerOf(Pile pile) {
    Row row = piles.typicalRow(pile);
    return row.stack().stream()
        .skip(piles.levelOf(row) + 1L)
        .filter(frame -> application.has(frame.method()))
        .findFirst()
        .map(Frame::toString)
        .orElse(piles.lineOf(row));
  }

  static boolean isSoft(Pile pile) {
    List<Row> soft =
        pile.alive().stream()
            .filter(row -> row.path().orElse("").contains(HeapPath.ARROW + HeapPath.SOFT_REFERENCE))
            .toList();
    return Rows.sum(soft, REACHABLE_SPACE) > pile.bytes() / 2;
  }
}
