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
import java.util.function.ToIntFunction;
import org.heapsampler.analysis.Checkpoint.Source;
import org.heapsampler.analysis.LeakJudge.Evidence;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * The sites whose reachable objects keep accumulating. Only what a whole-heap collection found
 * alive counts, since dead objects in the old generation pile up just as a leak does.
 *
 * @param suspects by size, weighted by the strength of the evidence
 * @param notes why the data cannot tell, and what else the reader should know; whole sentences
 * @param judged whether any recording had the data to tell
 */
public record Leaks(List<Suspect> suspects, List<String> notes, boolean judged) {
  /** Ages are known to a few milliseconds, so shorter slices would mean nothing. */
  private static final long LEAST_WINDOW_MILLIS = 100;

  private record Finding(Source source, List<Row> rows, List<Evidence> evidence) {}

  /** Judges each recording by its latest profile, and by the growth across its series. */
  public static Leaks of(List<Profile> profiles) {
    List<List<Profile>> recordings = Recordings.of(profiles).series();
    List<Suspect> suspects = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    boolean judged = false;
    for (List<Profile> series : recordings) {
      List<Checkpoint> checkpoints = checkpoints(series);
      List<Suspect> found = isJudgeable(checkpoints) ? suspects(checkpoints) : List.of();
      Optional<String> obstacle =
          found.isEmpty() ? obstacle(series, checkpoints) : Optional.empty();
      judged |= obstacle.isEmpty();
      suspects.addAll(found);
      String prefix =
          recordings.size() == 1
              ? ""
              : last(series).comment("pid").map("JVM %s: "::formatted).orElse("");
      obstacle.ifPresent(reason -> notes.add(prefix + "Cannot tell: " + reason));
      ResidentGrowth.describe(series).ifPresent(note -> notes.add(prefix + note));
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

  /** Returns one checkpoint for each whole-heap collection that some profile saw. */
  private static List<Checkpoint> checkpoints(List<Profile> series) {
    // The first profile after a collection is nearest to what it found. Only one with paths, or the
    // last, which still has its history rows, is worth more.
    Map<Optional<String>, Profile> byCollection = new LinkedHashMap<>();
    for (Profile profile : series) {
      boolean isLast = profile.time().equals(last(series).time());
      byCollection.merge(
          profile.comment("last_whole_heap_collection"),
          profile,
          (first, later) ->
              Holders.hasPaths(later) || (isLast && !Holders.hasPaths(first)) ? later : first);
    }
    List<Checkpoint> checkpoints = new ArrayList<>();
    byCollection.values().forEach(profile -> Checkpoint.of(profile).ifPresent(checkpoints::add));
    // What main's locals held is gone at exit, and that says nothing of the run before.
    int count = checkpoints.size();
    if (count > 1) {
      Profile end = last(checkpoints).profile();
      long before = checkpoints.get(count - 2).profile().total(REACHABLE_SPACE);
      if (end.comments("trigger").contains("exit") && end.total(REACHABLE_SPACE) < before / 2) {
        checkpoints.remove(count - 1);
      }
    }
    return checkpoints;
  }

  private static boolean isJudgeable(List<Checkpoint> checkpoints) {
    return !checkpoints.isEmpty() && last(checkpoints).windowMillis() >= LEAST_WINDOW_MILLIS;
  }

  private static Optional<String> obstacle(List<Profile> series, List<Checkpoint> checkpoints) {
    if (!last(series).types().contains(REACHABLE_SPACE)) {
      return Optional.of(
          "the profile has no ages and no reachable_space. Compare two of them with `diff`.");
    }
    if (checkpoints.isEmpty()) {
      return Optional.of(
          "no whole-heap collection ran during the recording, so dead objects look alive."
              + " `jcmd PID HeapSampler.dump` runs one first.");
    }
    Checkpoint end = last(checkpoints);
    long recorded = last(series).numericComment("sampling_millis").orElse(0);
    if (!isJudgeable(checkpoints)) {
      return Optional.of(
          "the last whole-heap collection came after only %s of sampling. Record for longer."
              .formatted(Units.millis(Math.max(0, end.windowMillis()))));
    }
    if (end.windowMillis() < recorded / 2) {
      return Optional.of(
          "the last whole-heap collection saw only the first %s of %s."
                  .formatted(Units.millis(end.windowMillis()), Units.millis(recorded))
              + " `jcmd PID HeapSampler.dump` runs a new one.");
    }
    long samples = Rows.samples(end.profile().rows(), REACHABLE_SPACE);
    if (samples < LeakJudge.LEAST_SAMPLES && end.profile().rate() > 0) {
      return Optional.of(
          "too few samples are reachable (%d), so a leak of under %s would not show."
                  .formatted(
                      samples, Units.bytes(2 * LeakJudge.LEAST_SAMPLES * end.profile().rate()))
              + " Record for longer, or with a smaller rate.");
    }
    return Optional.empty();
  }

  private static List<Suspect> suspects(List<Checkpoint> series) {
    Checkpoint end = last(series);
    Map<String, List<Finding>> bySite = new LinkedHashMap<>();
    for (Source source : end.rows().keySet()) {
      List<Evidence> evidence = new LeakJudge(series, source).evidence();
      if (!evidence.isEmpty()) {
        bySite
            .computeIfAbsent(source.site(), site -> new ArrayList<>())
            .add(new Finding(source, end.reachable(source), evidence));
      }
    }
    Holders holders = new Holders(end.profile());
    return bySite.values().stream().map(findings -> suspect(end, findings, holders)).toList();
  }

  private static Suspect suspect(Checkpoint end, List<Finding> findings, Holders holders) {
    findings.sort(Comparator.comparingLong(finding -> -Rows.sum(finding.rows, REACHABLE_SPACE)));
    Finding largest = findings.get(0);
    List<Row> rows = new ArrayList<>();
    findings.forEach(finding -> leakingHolders(end, finding.rows, holders).forEach(rows::addAll));
    List<Row> held = leakingHolders(end, largest.rows, holders).get(0);
    Optional<Suspect.Holder> holder =
        Rows.largestGroup(held, REACHABLE_SPACE, Row::path).stream()
            .findFirst()
            .flatMap(Row::path)
            .map(path -> new Suspect.Holder(holders.holderOf(held.get(0)), Holders.elements(path)));
    return new Suspect(
        largest.source.site(),
        findings.stream().map(finding -> finding.source.className()).toList(),
        Estimate.of(rows, REACHABLE_SPACE),
        findings.stream().flatMap(finding -> finding.evidence.stream()).anyMatch(Evidence::strong),
        largest.evidence.stream().map(Evidence::text).toList(),
        new Births(end, rows).bytes(),
        List.copyOf(Rows.largestGroup(held, REACHABLE_SPACE, Row::stack).get(0).stack()),
        holder,
        end.profile().comment("pid"));
  }

  /**
   * Splits rows by holder, the most ages first. One site may feed both a leak and a bounded cache;
   * the cache, with far fewer ages, is left out.
   */
  private static List<List<Row>> leakingHolders(Checkpoint end, List<Row> rows, Holders holders) {
    ToIntFunction<List<Row>> ages = held -> new Births(end, held).ages();
    List<List<Row>> groups = new ArrayList<>(Rows.groupBy(rows, holders::holderOf).values());
    groups.sort(
        Comparator.comparingInt(ages)
            .thenComparingLong(held -> Rows.sum(held, REACHABLE_SPACE))
            .reversed());
    int most = ages.applyAsInt(groups.get(0));
    groups.removeIf(held -> 2 * ages.applyAsInt(held) < most);
    return groups;
  }

  private static <T> T last(List<T> list) {
    return list.get(list.size() - 1);
  }
}
