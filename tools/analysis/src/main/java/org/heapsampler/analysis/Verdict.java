// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one recording says about leaks.
 *
 * @param obstacle why it cannot tell, with the remedy; only if it has no suspect
 * @param blindSpots what it could not have seen; whole sentences
 * @param outside what the process's size says about memory that the recording does not see
 * @param seesWholeHeap whether censuses stand behind it
 */
record Verdict(
    List<Suspect> suspects,
    Optional<String> obstacle,
    List<String> blindSpots,
    Optional<OutsideHeap> outside,
    boolean seesWholeHeap) {
  /** A pile with less than this part left at the exit was let go. */
  private static final double KEPT = 0.8;

  static Verdict of(Series series, Optional<CrossCheck> check) {
    List<Suspect> suspects = new ArrayList<>();
    List<Hearing> hearings = new ArrayList<>();
    if (series.isJudgeable()) {
      series
          .beforeLettingGo()
          .map(checkpoints -> new Hearing(series, checkpoints))
          .ifPresent(hearings::add);
      hearings.forEach(before -> suspects.addAll(letGo(series, before)));
      Hearing last = new Hearing(series, series.checkpoints());
      hearings.add(last);
      List<Suspect> letGo = List.copyOf(suspects);
      // What a program has let go by its exit may linger behind some soft reference.
      last.convictions().stream()
          .filter(each -> hearings.size() == 1 || !each.pile().isSoft())
          .flatMap(each -> reviewed(each, last.piles(), check).stream())
          .filter(suspect -> letGo.stream().noneMatch(other -> areSame(suspect, other)))
          .forEach(suspects::add);
    }
    Optional<Hearing> latest = hearings.stream().reduce((earlier, later) -> later);
    check.ifPresent(each -> suspects.addAll(each.others(latest, suspects)));
    Optional<List<String>> wholeHeap = check.map(each -> each.sentences(suspects));
    Optional<String> obstacle = suspects.isEmpty() ? Obstacles.of(series) : Optional.empty();
    List<String> blindSpots = new ArrayList<>(wholeHeap.orElse(List.of()));
    if (obstacle.isEmpty()) {
      blindSpots.addAll(new BlindSpots(series, hearings).sentences(check.isPresent()));
    }
    Optional<OutsideHeap> outside =
        Optional.of(OutsideHeap.of(series.profiles()))
            .filter(each -> each.grows() || (obstacle.isEmpty() && !series.isNative()));
    return new Verdict(suspects, obstacle, blindSpots, outside, check.isPresent());
  }

  /**
   * Returns the obstacle and the blind spots. Growth that nothing explains comes first, and its
   * absence last.
   *
   * @param cannotTell the words before the obstacle
   * @param withOutside false where a native recording of the same JVM knows better
   */
  List<String> notes(String cannotTell, boolean withOutside) {
    List<String> notes = new ArrayList<>(blindSpots);
    obstacle.ifPresent(reason -> notes.add(0, cannotTell + reason));
    outside
        .filter(unused -> withOutside)
        .ifPresent(each -> notes.addAll(each.grows() ? 0 : notes.size(), each.sentences()));
    return notes;
  }

  Verdict adding(Optional<String> blindSpot) {
    return new Verdict(
        suspects,
        obstacle,
        Stream.concat(blindSpots.stream(), blindSpot.stream()).toList(),
        outside,
        seesWholeHeap);
  }

  private static Optional<Suspect> reviewed(
      Hearing.Conviction conviction, Piles piles, Optional<CrossCheck> check) {
    Suspect suspect = Suspects.of(conviction.pile(), conviction.finding(), piles);
    return check.isPresent()
        ? check.get().review(suspect, conviction.pile(), piles.application())
        : Optional.of(suspect);
  }

  /** Whatever is still there at the exit is better judged then. */
  private static List<Suspect> letGo(Series series, Hearing before) {
    Checkpoint exit = Series.last(series.checkpoints());

    // Native memory that was only a hint, and was then freed, has been cleared by that.
    return before.convictions().stream()
        .filter(each -> !series.isNative() || each.finding().isStrong())
        .filter(
            each ->
                each.pile().isSoft()
                    || before.piles().bytesAt(exit, each.pile()) < KEPT * each.pile().bytes())
        .map(each -> Suspects.of(each.pile(), afterLettingGo(each), before.piles()))
        .toList();
  }

  /** Objects vanish with the method that held them, but someone took care to free native memory. */
  private static Finding afterLettingGo(Hearing.Conviction conviction) {
    Finding finding = conviction.finding();
    if (conviction.pile().end().profile().isNative()) {
      return finding.with(false, "but it was freed shortly before the program ended");
    }
    return conviction.pile().isSoft()
        ? finding
        : finding.with(finding.isStrong(), "the program let go of it only as it ended");
  }

  private static boolean areSame(Suspect a, Suspect b) {
    return (a.holder().isPresent() && b.holder().isPresent())
        ? a.holder().get().field().equals(b.holder().get().field())
        : b.sites().stream().anyMatch(site -> site.name().equals(a.site()));
  }
}
