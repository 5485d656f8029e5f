// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;

/**
 * What to compare with what. Ordinary profiles make one pair. Among JMH's, each benchmark is paired
 * with its namesake, since in one sum a benchmark that allocates much would hide all the others.
 *
 * @param notes whole sentences about benchmarks that have no namesake
 */
public record Pairing(List<Pair> pairs, List<String> notes) {
  /** The two sides of one {@link Diff}. */
  public record Pair(List<Profile> before, List<Profile> after) {}

  /**
   * Pairs the profiles of two sides. A single benchmark on each side is a pair under any names, so
   * that two ways of doing one thing can be compared.
   *
   * @throws MissingDataException if the sides have nothing to compare
   */
  public static Pairing of(List<Profile> before, List<Profile> after) {
    List<Benchmark> from = Benchmark.in(before);
    List<Benchmark> to = Benchmark.in(after);
    Benchmark.requireAllOrNone(Stream.concat(before.stream(), after.stream()).toList());
    if (from.size() <= 1 && to.size() <= 1) {
      return new Pairing(List.of(new Pair(before, after)), List.of());
    }
    List<Pair> pairs = new ArrayList<>();
    for (Benchmark old : from) {
      namesake(old, to).ifPresent(now -> pairs.add(new Pair(old.profiles(), now.profiles())));
    }
    if (pairs.isEmpty()) {
      throw new MissingDataException(
          "the two sides have no benchmark in common; to compare two different ones, give one file of each");
    }
    return new Pairing(
        List.copyOf(pairs),
        Stream.concat(unpaired(from, to, "before"), unpaired(to, from, "after")).toList());
  }

  private static Optional<Benchmark> namesake(Benchmark benchmark, List<Benchmark> others) {
    return others.stream().filter(other -> other.name().equals(benchmark.name())).findAny();
  }

  private static Stream<String> unpaired(List<Benchmark> side, List<Benchmark> other, String when) {
    return side.stream()
        .filter(benchmark -> namesake(benchmark, other).isEmpty())
        .map(benchmark -> benchmark.name() + " ran only " + when + ", so it is not compared.");
  }
}
