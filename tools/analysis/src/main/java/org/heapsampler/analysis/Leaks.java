// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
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
  /** A verdict, and the last profile behind it. */
  private record Case(Verdict verdict, Profile latest) {}

  /** Judges each recording alone, by all its profiles and by the censuses of its JVM. */
  public static Leaks of(List<Profile> profiles) {
    List<Case> cases = cases(Recordings.of(profiles).series());
    List<Suspect> suspects = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    boolean isOne =
        cases.stream()
            .allMatch(
                each ->
                    cases.size() == 1 || Censuses.areOfOneJvm(each.latest, cases.get(0).latest));
    for (Case each : cases) {
      Verdict verdict = each.verdict;
      suspects.addAll(verdict.suspects());
      String prefix = isOne ? "" : each.latest.comment("pid").map("JVM %s: "::formatted).orElse("");
      verdict.obstacle().ifPresent(reason -> notes.add(prefix + "Cannot tell: " + reason));
      verdict.blindSpots().forEach(note -> notes.add(prefix + note));
    }
    if (suspects.stream().anyMatch(suspect -> suspect.confidence() != Suspect.Confidence.SOFT)) {
      notes.add(
          0,
          "A cache that is still filling looks the same%s. Look for a bound on what holds the objects."
              .formatted(
                  cases.stream().allMatch(each -> each.verdict.seesWholeHeap())
                      ? ""
                      : ", as does one that is replacing entries from before the recording"));
    }
    boolean judged = cases.stream().anyMatch(each -> each.verdict.obstacle().isEmpty());
    boolean allJudged = cases.stream().allMatch(each -> each.verdict.obstacle().isEmpty());
    suspects.sort(Comparator.comparingLong(Leaks::urgency).reversed().thenComparing(Suspect::site));
    return new Leaks(List.copyOf(suspects), notes.stream().distinct().toList(), judged, allJudged);
  }

  private static List<Case> cases(List<List<Profile>> all) {
    List<Case> cases = new ArrayList<>();
    List<List<Profile>> recordings = new ArrayList<>(all);
    recordings.removeIf(series -> series.get(0).isCensus());
    for (List<Profile> censuses : all) {
      if (censuses.get(0).isCensus()) {
        Predicate<List<Profile>> isOfJvm =
            recording -> Censuses.areOfOneJvm(Series.last(recording), censuses.get(0));
        cases.addAll(casesOfOneJvm(recordings.stream().filter(isOfJvm).toList(), censuses));
        recordings.removeIf(isOfJvm);
      }
    }
    for (List<Profile> recording : recordings) {
      cases.add(
          new Case(Verdict.of(new Series(recording), Optional.empty()), Series.last(recording)));
    }
    return cases;
  }

  /** Censuses that lie at the ends of no recording give a verdict of their own, if they can. */
  private static List<Case> casesOfOneJvm(List<List<Profile>> recordings, List<Profile> all) {
    CensusSeries censuses = new CensusSeries(all);
    List<Case> cases = new ArrayList<>();
    List<Suspect> named = new ArrayList<>();
    for (List<Profile> recording : recordings) {
      Series series = new Series(recording);
      Verdict verdict = Verdict.of(series, CrossCheck.of(series, censuses, List.copyOf(named)));
      named.addAll(verdict.suspects());
      cases.add(new Case(verdict.adding(censuses.leftOut()), series.latest()));
    }
    if (cases.stream().noneMatch(each -> each.verdict.seesWholeHeap())) {
      Verdict own = CensusVerdict.of(censuses, named);
      if (cases.isEmpty() || own.obstacle().isEmpty()) {
        cases.add(new Case(own, Series.last(all)));
      }
    }
    return cases;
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
