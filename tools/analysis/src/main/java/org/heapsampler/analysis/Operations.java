// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;

/**
 * How many operations of a benchmark stand behind each side of a {@link Diff}.
 *
 * @param benchmark its name, or both names if the sides differ
 */
public record Operations(String benchmark, long before, long after) {
  /** Returns nothing if the profiles are not from JMH. */
  static Optional<Operations> of(List<Profile> before, List<Profile> after) {
    Benchmark.requireAllOrNone(Stream.concat(before.stream(), after.stream()).toList());
    List<Benchmark> from = Benchmark.in(before);
    List<Benchmark> to = Benchmark.in(after);
    if (from.isEmpty() || to.isEmpty()) {
      return Optional.empty();
    }
    if (from.size() > 1 || to.size() > 1) {
      throw new MissingDataException(
          "the profiles are of several JMH benchmarks; give one benchmark on each side, or use `heapsampler diff`");
    }
    String oldName = from.get(0).name();
    String name = to.get(0).name();
    return Optional.of(
        new Operations(
            name.equals(oldName) ? name : oldName + " -> " + name,
            from.get(0).operations(),
            to.get(0).operations()));
  }

  /**
   * Returns the number of operations to which both sides are scaled. It is the larger one, so that
   * whole numbers lose nothing.
   */
  public long common() {
    return Math.max(before, after);
  }

  /** Returns a value of the diff as a value per operation. */
  public double each(long value) {
    return (double) value / common();
  }
}
