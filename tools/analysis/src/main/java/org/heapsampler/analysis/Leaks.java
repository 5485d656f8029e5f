// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Profile;

/**
 * The sites whose reachable objects keep accumulating. Only what a whole-heap collection found
 * alive counts, since dead objects in the old generation pile up just as a leak does.
 *
 * @param suspects by size, weighted by the strength of the evidence
 * @param notes why the data cannot tell, and what else the reader should know; whole sentences
 * @param judged whether any recording had the data to tell
 */
public record Leaks(List<Suspect> suspects, List<String> notes, boolean judged) {
  /** Judges each recording by its latest profile, and by the growth across its series. */
  public static Leaks of(List<Profile> profiles) {
    List<List<Profile>> recordings = Recordings.of(profiles).series();
    List<Suspect> suspects = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    boolean judged = false;
    for (List<Profile> recording : recordings) {
      Series series = new Series(recording);
      List<Suspect> found = series.isJudgeable() ? Suspects.in(series.checkpoints()) : List.of();
      Optional<String> obstacle = found.isEmpty() ? series.obstacle() : Optional.empty();
      judged |= obstacle.isEmpty();
      suspects.addAll(found);
      String prefix =
          recordings.size() == 1
              ? ""
              : series.latest().comment("pid").map("JVM %s: "::formatted).orElse("");
      obstacle.ifPresent(reason -> notes.add(prefix + "Cannot tell: " + reason));
      ResidentGrowth.describe(recording).ifPresent(note -> notes.add(prefix + note));
    }
    if (!suspects.isEmpty()) {
      notes.add(
          "A cache that is still filling looks the same, as does one that is replacing entries from"
              + " before the recording. If in doubt, record for longer.");
    }
    suspects.sort(Comparator.comparingLong(Leaks::urgency).reversed().thenComparing(Suspect::site));
    return new Leaks(List.copyOf(suspects), notes.stream().distinct().toList(), judged);
  }

  /** A large suspect on a hint still matters more than a tiny one beyond doubt. */
  private static long urgency(Suspect suspect) {
    return suspect.reachable().value() / (suspect.strong() ? 1 : 4);
  }
}
