// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.heapsampler.api.Profile;

/**
 * What keeps accumulating. In the heap only what a whole-heap collection found alive counts, since
 * dead objects in the old generation pile up just as a leak does. Native memory counts until it is
 * freed.
 *
 * @param suspects by size, weighted by the strength of the evidence; the soft ones last
 * @param growth where resident memory went, for each native recording
 * @param notes why the data cannot tell, or what the verdict could not have seen; whole sentences
 * @param judged whether any recording had the data to tell
 * @param allJudged whether every recording had
 * @param acquittal the sentence that stands for the suspects where none is a leak, if there is a
 *     verdict
 */
public record Leaks(
    List<Suspect> suspects,
    List<ResidentGrowth> growth,
    List<String> notes,
    boolean judged,
    boolean allJudged,
    Optional<String> acquittal) {
  /** A verdict, and the last profile behind it. */
  private record Case(Verdict verdict, Profile latest) {
    boolean isJudged() {
      return verdict.obstacle().isEmpty();
    }

    /** Returns whether no other case of its JVM knows more about the memory outside the heap. */
    boolean knowsBest(List<Case> ofJvm) {
      return latest.isNative() || ofJvm.stream().noneMatch(each -> each.latest.isNative());
    }

    String jvm() {
      return Censuses.jvmId(latest).or(latest::recordingId).orElse(latest.time().toString());
    }
  }

  /**
   * Judges each recording alone, by all its profiles and by the censuses of its JVM. A leak that
   * shows both in the heap and outside it is one suspect.
   */
  public static Leaks of(List<Profile> profiles) {
    List<List<Profile>> recordings = Recordings.of(profiles).series();
    List<Case> cases = cases(recordings);
    Collection<List<Case>> jvms =
        cases.stream()
            .collect(Collectors.groupingBy(Case::jvm, LinkedHashMap::new, Collectors.toList()))
            .values();
    List<Suspect> suspects = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (List<Case> jvm : jvms) {
      suspects.addAll(
          BothSides.joined(
              jvm.stream().flatMap(each -> each.verdict.suspects().stream()).toList(),
              jvm.stream().map(Case::latest).filter(latest -> !latest.isCensus()).toList()));
      notes.addAll(notesOf(jvm, jvms.size() > 1));
    }
    notes.addAll(0, lookalikes(suspects, cases));
    suspects.sort(Comparator.comparingLong(Leaks::urgency).reversed().thenComparing(Suspect::site));
    return new Leaks(
        List.copyOf(suspects),
        recordings.stream()
            .filter(series -> series.get(0).isNative())
            .flatMap(series -> ResidentGrowth.of(series).stream())
            .toList(),
        notes.stream().distinct().toList(),
        cases.stream().anyMatch(Case::isJudged),
        cases.stream().allMatch(Case::isJudged),
        suspects.stream().allMatch(suspect -> suspect.confidence() == Suspect.Confidence.SOFT)
            ? acquittalOf(cases, jvms)
            : Optional.empty());
  }

  private static List<String> notesOf(List<Case> jvm, boolean namesJvm) {
    boolean hasBoth = jvm.stream().map(each -> each.latest.isNative()).distinct().count() > 1;
    List<String> notes = new ArrayList<>();
    for (Case each : jvm) {
      boolean isNative = each.latest.isNative();
      String prefix =
          namesJvm ? each.latest.comment("pid").map("JVM %s: "::formatted).orElse("") : "";
      String subject = !hasBoth ? "" : isNative ? " for native memory" : " for the heap";
      each.verdict
          .notes("Cannot tell" + subject + ": ", each.knowsBest(jvm))
          .forEach(note -> notes.add(prefix + note));
    }
    return notes;
  }

  private static List<String> lookalikes(List<Suspect> suspects, List<Case> cases) {
    List<String> notes = new ArrayList<>();
    if (suspects.stream().anyMatch(Suspect::isNative)) {
      notes.add(
          "A pool or cache that is still filling looks the same as a native leak. Look for the call that should free the memory, or for a bound.");
    }
    if (suspects.stream()
        .anyMatch(
            suspect -> !suspect.isNative() && suspect.confidence() != Suspect.Confidence.SOFT)) {
      notes.add(
          "A cache that is still filling looks the same%s. Look for a bound on what holds the objects."
              .formatted(
                  cases.stream()
                          .allMatch(each -> each.latest.isNative() || each.verdict.seesWholeHeap())
                      ? ""
                      : ", as does one that is replacing entries from before the recording"));
    }
    return notes;
  }

  private static Optional<String> acquittalOf(List<Case> cases, Collection<List<Case>> jvms) {
    if (cases.stream().noneMatch(Case::isJudged)) {
      return Optional.empty();
    }
    String scope =
        cases.stream()
            .filter(Case::isJudged)
            .map(each -> each.latest.isNative())
            .distinct()
            .sorted()
            .map(isNative -> isNative ? "native memory" : "the Java heap")
            .collect(Collectors.joining(" or in "));
    boolean leavesOutJvms = jvms.size() > 1 && !cases.stream().allMatch(Case::isJudged);
    boolean grows =
        jvms.stream()
            .anyMatch(
                jvm ->
                    jvm.stream()
                        .anyMatch(
                            each ->
                                each.knowsBest(jvm)
                                    && each.verdict
                                        .outside()
                                        .filter(OutsideHeap::grows)
                                        .isPresent()));
    return Optional.of(
        "No leak found in %s%s, %s:"
            .formatted(
                scope,
                leavesOutJvms ? " of the JVMs that could be judged" : "",
                grows ? "but the process grows elsewhere" : "within these limits"));
  }

  private static List<Case> cases(List<List<Profile>> all) {
    List<Case> cases = new ArrayList<>();
    List<List<Profile>> recordings = new ArrayList<>(all);
    recordings.removeIf(series -> series.get(0).isCensus());
    for (List<Profile> censuses : all) {
      if (censuses.get(0).isCensus()) {
        Predicate<List<Profile>> isOfJvm =
            recording ->
                !recording.get(0).isNative()
                    && Censuses.areOfOneJvm(Series.last(recording), censuses.get(0));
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
