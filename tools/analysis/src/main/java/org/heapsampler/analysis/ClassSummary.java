// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_OBJECTS;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * What was allocated of one class, and what is still in use.
 *
 * @param estimate of the type by which the classes were ranked
 * @param ages of the objects in use, if there are any
 */
public record ClassSummary(
    String name,
    Estimate estimate,
    long allocatedObjects,
    long allocatedBytes,
    long liveObjects,
    long liveBytes,
    Optional<Ages> ages) {

  /** Ages in milliseconds. Half of the bytes are older than the median. */
  public record Ages(long youngest, long median, long oldest) {}

  /**
   * Summarises every class or native source, largest first by {@code type} and then by bytes
   * allocated.
   */
  public static List<ClassSummary> of(List<Profile> profiles, SampleType type) {
    List<Row> rows = new ArrayList<>();
    Recordings.summableOf(profiles, type).forEach(profile -> rows.addAll(profile.rows()));
    return Rows.groupBy(rows, Rows::className).entrySet().stream()
        .map(group -> summarise(group.getKey(), group.getValue(), type))
        .sorted(
            Comparator.comparingLong((ClassSummary summary) -> -summary.estimate.value())
                .thenComparingLong(summary -> -summary.allocatedBytes)
                .thenComparing(ClassSummary::name))
        .toList();
  }

  private static ClassSummary summarise(String name, List<Row> rows, SampleType type) {
    return new ClassSummary(
        name,
        Estimate.of(rows, type),
        Rows.sum(rows, ALLOC_OBJECTS),
        Rows.sum(rows, ALLOC_SPACE),
        Rows.sum(rows, INUSE_OBJECTS),
        Rows.sum(rows, INUSE_SPACE),
        agesOf(rows));
  }

  private static Optional<Ages> agesOf(List<Row> rows) {
    List<Row> live =
        rows.stream()
            .filter(row -> row.value(INUSE_SPACE) > 0 && row.ageMillis().isPresent())
            .sorted(Comparator.comparingLong(ClassSummary::age))
            .toList();
    long remaining = Rows.sum(live, INUSE_SPACE) / 2;
    for (Row row : live) {
      remaining -= row.value(INUSE_SPACE);
      if (remaining <= 0) {
        return Optional.of(new Ages(age(live.get(0)), age(row), age(live.get(live.size() - 1))));
      }
    }
    return Optional.empty();
  }

  private static long age(Row row) {
    return row.ageMillis().orElseThrow();
  }
}
