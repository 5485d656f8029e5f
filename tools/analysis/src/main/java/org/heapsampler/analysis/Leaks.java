// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Profile;

/**
 * What keeps accumulating. Only what a whole-heap collection found alive counts, since dead objects
 * in the old generation pile up just as a leak does.
 *
 * @param suspects by size, weighted by the strength of the evidence; the soft ones last
 * @param notes why the data cannot tell, or what the verdict could not have seen; whole sentences
 * @param judged whether any recording had the data to tell
 * @param allJudged whether every recording had
 */
public record Leaks(List<Suspect> suspects, List<String> notes, boolean judged, boolean allJudged) {
  /** Judges each recording alone, by all its profiles. */
  public static Leaks of(List<Profile> profiles) {
    List<List<Profile>> recordings = Recordings.of(profiles).series();
    List<Suspect> suspects = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    boolean judged = false;
    boolean allJudged = true;
    for (List<Profile> recording : recordings) {
      Verdict verdict = Verdict.of(new Series(recording));
      judged |= verdict.obstacle().isEmpty();
      allJudged &= verdict.obstacle().isEmpty();
      suspects.addAll(verdict.suspects());
      String prefix =
          recordings.size() == 1
              ? ""
              : Series.last(recording).comment("pid").map("JVM %s: "::formatted).orElse("");
      verdict.obstacle().ifPresent(reason -> notes.add(prefix + "Cannot tell: " + reason));
      verdict.blindSpots().forEach(note -> notes.add(prefix + note));
    }
    if (suspects.stream().anyMatch(suspect -> suspect.confidence() != Suspect.Confidence.SOFT)) {
      notes.add(
          0,
          "A cache that is still filling looks the same, as does one that is replacing entries from before the recording. Look for a bound on what holds the objects.");
    }
    suspects.sort(Comparator.comparingLong(Leaks::urgency).reversed().thenComparing(Suspect::site));
    return new Leaks(List.copyOf(suspects), notes.stream().distinct().toList(), judged, allJudged);
  }

  /**
   * Returns the sentence that stands for the suspects where none is a leak, if there is a verdict.
   */
  public Optional<String> acquittal() {
    if (!judged
        || suspects.stream().anyMatch(suspect -> suspect.confidence() != Suspect.Confidence.SOFT)) {
      return Optional.empty();
    }
    return Optional.of(
        "No leak found in the Java heap%s, within these limits:"
            .formatted(allJudged ? "" : " of the JVMs that could be judged"));
  }

  /** A large suspect on a hint still matters more than a tiny one beyond doubt. */
  private static long urgency(Suspect suspect) {
    long bytes = suspect.reachable().value();
    return switch (suspect.confidence()) {
      case LIKELY -> bytes;
      case POSSIBLE -> bytes / 4;
      case SOFT -> Long.MIN_VALUE + bytes;
    };
  }
}
