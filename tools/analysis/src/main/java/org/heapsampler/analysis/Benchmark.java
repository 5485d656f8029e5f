// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.heapsampler.api.Profile;

/**
 * The profiles that the JMH profiler wrote for one benchmark, from one run or several. Their values
 * are totals over all operations, and a faster benchmark does more operations in its time. So only
 * the values per operation can be compared.
 *
 * @param name with the mode and the parameters
 */
public record Benchmark(String name, List<Profile> profiles) {
  private static final String NAME = "benchmark";

  /**
   * Sorts profiles by benchmark. Returns nothing for profiles that are not from JMH.
   *
   * @throws MissingDataException if only some are
   */
  public static List<Benchmark> in(List<Profile> profiles) {
    requireAllOrNone(profiles);
    Map<String, List<Profile>> byName = new TreeMap<>();
    for (Profile profile : Recordings.of(profiles).latest()) {
      profile
          .comment(NAME)
          .ifPresent(name -> byName.computeIfAbsent(name, key -> new ArrayList<>()).add(profile));
    }
    return byName.entrySet().stream()
        .map(entry -> new Benchmark(entry.getKey(), List.copyOf(entry.getValue())))
        .toList();
  }

  /** Returns a sentence for each benchmark that says what its totals cover. */
  public static List<String> notes(List<Profile> profiles) {
    return in(profiles).stream().filter(Benchmark::isCounted).map(Benchmark::note).toList();
  }

  private boolean isCounted() {
    return profiles.stream().allMatch(profile -> operationsOf(profile) > 0);
  }

  private String note() {
    long bytes = profiles.stream().mapToLong(profile -> profile.total(ALLOC_SPACE)).sum();
    return "The totals cover %s operations of %s, which allocated %s."
        .formatted(
            Units.count(operations()),
            name,
            Units.perOperation(ALLOC_SPACE, (double) bytes / operations()));
  }

  static boolean wrote(Profile profile) {
    return profile.comment(NAME).isPresent();
  }

  static void requireAllOrNone(List<Profile> profiles) {
    Optional<String> name = profiles.stream().flatMap(p -> p.comment(NAME).stream()).findFirst();
    if (name.isPresent() && !profiles.stream().allMatch(Benchmark::wrote)) {
      throw new MissingDataException(
          "the JMH profile of %s counts operations and another profile does not, so they cannot be compared or added; give only JMH profiles, or none"
              .formatted(name.get()));
    }
  }

  /**
   * Returns how many operations the profiles cover together.
   *
   * @throws MissingDataException if one of them counts none
   */
  public long operations() {
    if (!isCounted()) {
      throw new MissingDataException(
          "the JMH profile of " + name + " counts no operations; run it with longer iterations");
    }
    return profiles.stream().mapToLong(Benchmark::operationsOf).sum();
  }

  private static long operationsOf(Profile profile) {
    return profile.numericComment("operations").orElse(0);
  }
}
