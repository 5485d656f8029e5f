// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A selection of a profile's rows. A method is given by its full name ({@code a.B.m}) or by any
 * tail of it that follows a dot ({@code B.m}, {@code m}).
 */
public record Rows(List<Row> list) {
  public Rows where(Predicate<Row> condition) {
    return new Rows(list.stream().filter(condition).toList());
  }

  /** The rows whose innermost frame is the method. */
  public Rows at(String method) {
    return where(row -> isMethod(row.stack().getFirst(), method));
  }

  /** The rows that have the method anywhere in their stack. */
  public Rows under(String method) {
    return where(row -> row.stack().stream().anyMatch(frame -> isMethod(frame, method)));
  }

  /** The rows of a census whose path begins with this root. */
  public Rows heldBy(String root) {
    return where(row -> row.stack().getLast().name().equals(root));
  }

  public Rows ofClass(String name) {
    return where(row -> row.label("class").equals(name));
  }

  /** The rows of a native profile with this source. */
  public Rows from(String source) {
    return where(row -> row.label("source").equals(source));
  }

  public Rows ofSize(long bytes) {
    return where(row -> row.number("bytes") == bytes);
  }

  public Rows having(SampleType type) {
    return where(row -> row.value(type) != 0);
  }

  public long sum(SampleType type) {
    return list.stream().mapToLong(row -> row.value(type)).sum();
  }

  /** The distinct values of a string label that every row must have. */
  public Set<String> labels(String key) {
    return list.stream().map(row -> row.label(key)).collect(Collectors.toCollection(TreeSet::new));
  }

  /** The distinct values of a numeric label that every row must have. */
  public Set<Long> numbers(String key) {
    return list.stream().map(row -> row.number(key)).collect(Collectors.toCollection(TreeSet::new));
  }

  public Row only() {
    Check.that(list.size() == 1, "expected one row, found " + list);
    return list.getFirst();
  }

  public boolean isEmpty() {
    return list.isEmpty();
  }

  private static boolean isMethod(Frame frame, String method) {
    String name = frame.name();
    int start = name.length() - method.length();
    return name.endsWith(method) && (start == 0 || name.charAt(start - 1) == '.');
  }
}
