// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * What grew and what shrank between two sets of profiles.
 *
 * @param total with a margin of 95%
 * @param entries significant changes first, then by size. Their margins are wide enough that two
 *     runs of one program show no significant entry 99 times in 100, however many there are.
 * @param operations present for the profiles of a {@link Benchmark}. The entries then show both
 *     sides as if they had run {@link Operations#common} operations.
 */
public record Diff(Entry total, List<Entry> entries, Optional<Operations> operations) {
  static final String NATIVE_ONLY =
      "a native profile can be compared only with another native profile";

  static final Comparator<Entry> ORDER =
      Comparator.comparing((Entry entry) -> !entry.significant())
          .thenComparingLong(entry -> -Math.abs(entry.change()))
          .thenComparing(Entry::name);

  private static final double FALSE_ALARM_CHANCE = 0.01;

  /** A group with fewer samples cannot be significant, so it is no reason to widen the margins. */
  private static final double TESTABLE_SAMPLES = 10;

  /** One group's change. */
  public record Entry(String name, long before, long after, long margin) {
    /** Returns the growth, which is negative if it shrank. */
    public long change() {
      return after - before;
    }

    /** Returns whether the change is more than sampling noise. */
    public boolean significant() {
      return Math.abs(change()) > margin;
    }
  }

  private record Tally(long before, Estimate change) {
    static final Tally ZERO = new Tally(0, Estimate.ZERO);

    Tally plus(Tally other) {
      return new Tally(before + other.before, change.plus(other.change));
    }

    long after() {
      return before + change.value();
    }

    boolean testable() {
      return change.variance() > TESTABLE_SAMPLES * change.step() * change.step();
    }
  }

  /**
   * Compares the latest profile of each {@linkplain Heaps heap} on one side with those on the
   * other. Between censuses the changes are exact, and only the groups that changed are listed.
   *
   * @throws MissingDataException if the profiles lack the type, or the label to group by; or if
   *     some are from JMH and they are not of one benchmark on each side
   */
  public static Diff of(
      List<Profile> before, List<Profile> after, SampleType type, Grouping grouping) {
    List<Profile> from = Recordings.summableOf(before, type);
    List<Profile> to = Recordings.summableOf(after, type);
    if (Stream.concat(from.stream(), to.stream()).map(Profile::isNative).distinct().count() > 1) {
      throw new MissingDataException(NATIVE_ONLY);
    }
    if (Stream.concat(from.stream(), to.stream()).anyMatch(Profile::isCensus)) {
      return CensusDiff.of(from, to, type, grouping);
    }
    grouping.requireLabel(from);
    grouping.requireLabel(to);
    Optional<Operations> operations = Operations.of(from, to);
    Map<String, Tally> tallies =
        operations.isPresent()
            ? tallyScaled(from, to, type, grouping, operations.get())
            : tally(from, to, type, grouping);
    boolean mayBeEdited = from.stream().anyMatch(old -> sameRecording(old, to).isEmpty());
    if (mayBeEdited && grouping.namesLines()) {
      tallies = joinMovedLines(tallies);
    }

    double sigmas = sigmasFor(tallies.values().stream().filter(Tally::testable).count());
    List<Entry> entries = new ArrayList<>();
    tallies.forEach(
        (name, tally) ->
            entries.add(new Entry(name, tally.before, tally.after(), tally.change.margin(sigmas))));
    entries.sort(ORDER);
    Tally sum = tallies.values().stream().reduce(Tally.ZERO, Tally::plus);
    return new Diff(
        new Entry("total", sum.before, sum.after(), sum.change.margin()),
        List.copyOf(entries),
        operations);
  }

  /** Writes one of this diff's values for people: per operation, if it is of a benchmark. */
  public String format(SampleType type, long value) {
    return operations
        .map(counts -> Units.perOperation(type, counts.each(value)))
        .orElseGet(() -> Units.of(type, value));
  }

  /** Returns whether a change of a tenth in the total would be lost in the noise. */
  public boolean hasTooFewSamples() {
    return entries.isEmpty() || total.margin > Math.max(total.before, total.after) / 10;
  }

  private static Map<String, Tally> tally(
      List<Profile> from, List<Profile> to, SampleType type, Grouping grouping) {
    Map<String, Tally> tallies = new HashMap<>();
    List<Profile> unpairedTo = new ArrayList<>(to);
    long coarsest = coarsestRate(from, to);
    for (Profile old : from) {
      Optional<Profile> pair = sameRecording(old, to);
      Map<String, List<Row>> oldGroups = grouping.group(List.of(old), type);
      Map<String, List<Row>> newGroups = grouping.group(pair.stream().toList(), type);
      Set<String> names = new HashSet<>(oldGroups.keySet());
      names.addAll(newGroups.keySet());
      for (String name : names) {
        List<Row> oldRows = oldGroups.getOrDefault(name, List.of());
        List<Row> newRows = newGroups.getOrDefault(name, List.of());
        Estimate change =
            pair.isPresent()
                ? Change.within(oldRows, newRows, Timeline.millisBetween(old, pair.get()), type)
                : Estimate.ZERO.minus(Estimate.of(oldRows, type, coarsest), 0);
        tallies.merge(name, new Tally(Rows.sum(oldRows, type), change), Tally::plus);
      }
      unpairedTo.removeIf(
          profile -> pair.isPresent() && profile.recordingId().equals(old.recordingId()));
    }
    grouping
        .group(unpairedTo, type)
        .forEach(
            (name, rows) ->
                tallies.merge(name, new Tally(0, Estimate.of(rows, type, coarsest)), Tally::plus));
    return tallies;
  }

  /**
   * The side with fewer operations is in effect the coarser one: each of its samples stands for
   * more once it is scaled. Both sides get that error, for the same reason as with the rates.
   */
  private static Map<String, Tally> tallyScaled(
      List<Profile> from, List<Profile> to, SampleType type, Grouping grouping, Operations counts) {
    long coarsest = coarsestRate(from, to);
    double oldFactor = (double) counts.common() / counts.before();
    double newFactor = (double) counts.common() / counts.after();
    double largest = Math.max(oldFactor, newFactor);
    Map<String, Tally> tallies = new HashMap<>();
    grouping
        .group(from, type)
        .forEach(
            (name, rows) -> {
              Estimate old = Estimate.of(rows, type, coarsest).scaled(oldFactor, largest);
              tallies.put(name, new Tally(old.value(), Estimate.ZERO.minus(old, 0)));
            });
    grouping
        .group(to, type)
        .forEach(
            (name, rows) -> {
              Estimate now = Estimate.of(rows, type, coarsest).scaled(newFactor, largest);
              tallies.merge(name, new Tally(0, now), Tally::plus);
            });
    return tallies;
  }

  /** A site that the coarser side missed has no row there to carry its error. */
  private static long coarsestRate(List<Profile> from, List<Profile> to) {
    return Stream.concat(from.stream(), to.stream()).mapToLong(Profile::rate).max().orElse(0);
  }

  private static Optional<Profile> sameRecording(Profile profile, List<Profile> others) {
    Optional<String> id = profile.recordingId();
    return others.stream()
        .filter(other -> id.isPresent() && id.equals(other.recordingId()))
        .findAny();
  }

  /**
   * An edit above a method moves its lines, so that one site vanishes and another appears. Where
   * both happen in one method, the method is compared as a whole.
   */
  private static Map<String, Tally> joinMovedLines(Map<String, Tally> tallies) {
    Set<String> lostLine = new HashSet<>();
    Set<String> gainedLine = new HashSet<>();
    tallies.forEach(
        (line, tally) -> {
          boolean substantial = Math.abs(tally.change.value()) > tally.change.margin();
          if (substantial && tally.after() == 0) {
            lostLine.add(Names.methodOf(line));
          } else if (substantial && tally.before == 0) {
            gainedLine.add(Names.methodOf(line));
          }
        });
    lostLine.retainAll(gainedLine);
    Map<String, Tally> joined = new HashMap<>();
    tallies.forEach(
        (line, tally) ->
            joined.merge(
                lostLine.contains(Names.methodOf(line)) ? Names.methodOf(line) : line,
                tally,
                Tally::plus));
    return joined;
  }

  /** Bonferroni's correction, with the normal tail's usual approximation solved for z. */
  private static double sigmasFor(long comparisons) {
    double log = 2 * Math.log(2.0 * Math.max(comparisons, 1) / FALSE_ALARM_CHANCE);
    return Math.sqrt(log - Math.log(2 * Math.PI * log));
  }
}
