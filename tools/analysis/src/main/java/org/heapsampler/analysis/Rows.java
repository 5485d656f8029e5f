// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;
import static org.heapsampler.api.SampleType.RECENT_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/** Sums over lists of rows. */
final class Rows {
  private Rows() {}

  static long sum(List<Row> rows, SampleType type) {
    long sum = 0;
    for (Row row : rows) {
      sum += row.value(type);
    }
    return sum;
  }

  /** Returns how many samples stand behind the rows' bytes of one type. */
  static long samples(List<Row> rows, SampleType type) {
    double samples = 0;
    for (Row row : rows) {
      samples += row.value(type) / (Math.max(row.objectBytes(), 1) * row.weight());
    }
    return Math.round(samples);
  }

  /**
   * Returns the bytes that are not yet collected, and that no whole-heap collection has examined.
   */
  static long unexamined(List<Row> rows) {
    return sum(rows, INUSE_SPACE) + sum(rows, RECENT_SPACE) - sum(rows, REACHABLE_SPACE);
  }

  static <K> Map<K, List<Row>> groupBy(List<Row> rows, Function<Row, K> key) {
    Map<K, List<Row>> groups = new LinkedHashMap<>();
    for (Row row : rows) {
      groups.computeIfAbsent(key.apply(row), unused -> new ArrayList<>()).add(row);
    }
    return groups;
  }

  /** Returns the rows that share the key with the largest sum; of equals, the key seen first. */
  static List<Row> largestGroup(List<Row> rows, SampleType type, Function<Row, ?> key) {
    return groupBy(rows, key).values().stream()
        .max(Comparator.comparingLong(group -> sum(group, type)))
        .orElse(List.of());
  }

  static String source(Row row) {
    return row.source().orElse("[unknown source]");
  }

  /** Native memory has a source in place of a class. */
  static String className(Row row) {
    return row.className().or(row::source).orElse("[unknown class]");
  }
}
