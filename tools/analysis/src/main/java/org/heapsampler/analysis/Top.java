// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * Where the memory goes.
 *
 * @param total over all entries
 * @param entries largest first
 */
public record Top(Estimate total, List<Entry> entries) {

  /** One group of rows. */
  public static final class Entry {
    private final String name;
    private final Estimate estimate;
    private final List<Row> rows;
    private final SampleType type;
    private final Grouping grouping;

    private Entry(String name, List<Row> rows, SampleType type, Grouping grouping) {
      this.name = name;
      this.estimate = Estimate.of(rows, type);
      this.rows = rows;
      this.type = type;
      this.grouping = grouping;
    }

    /** Returns the group's name, such as {@code a.b.C.m(C.java:12)}. */
    public String name() {
      return name;
    }

    /** Returns the group's total. */
    public Estimate estimate() {
      return estimate;
    }

    /** Returns what most of it is, such as {@code byte[] via Arrays.copyOf}; may be empty. */
    public String detail() {
      if (grouping == Grouping.CLASS || grouping == Grouping.SOURCE) {
        return "";
      }
      if (rows.get(0).source().isPresent()) {
        return nativeDetail();
      }
      List<Row> ofClass = Rows.largestGroup(rows, type, Rows::className);
      Row typical = Rows.largestGroup(ofClass, type, row -> row.stack().get(0).method()).get(0);
      String className = typical.className().orElse("");
      String allocator = typical.stack().get(0).method();
      return (grouping == Grouping.CALLER || grouping == Grouping.APP)
              && !name.startsWith(allocator)
          ? (className + " via " + Names.withoutPackage(allocator)).strip()
          : className;
    }

    /** The innermost frames are the same for all of a source, so it names the first that is API. */
    private String nativeDetail() {
      Row typical =
          Rows.largestGroup(Rows.largestGroup(rows, type, Rows::source), type, Row::stack).get(0);
      // Any method may be the first to need a class.
      return Rows.source(typical)
          + Outline.allocator(typical.stack())
              .filter(method -> !Exhaustion.METASPACE.has(typical))
              .filter(
                  method ->
                      (grouping == Grouping.CALLER || grouping == Grouping.APP)
                          && !name.startsWith(method))
              .map(method -> " via " + Names.withoutPackage(method))
              .orElse("");
    }

    @Override
    public String toString() {
      return name + ": " + Units.of(type, estimate.value());
    }
  }

  /**
   * Ranks the groups. Different {@linkplain Heaps heaps} are summed; of each, the latest profile
   * counts.
   *
   * @throws MissingDataException if the profiles lack the type, or the label to group by
   */
  public static Top of(List<Profile> profiles, SampleType type, Grouping grouping) {
    List<Profile> latest = Recordings.summableOf(profiles, type);
    grouping.requireLabel(latest);
    List<Entry> entries = new ArrayList<>();
    Estimate total = Estimate.ZERO;
    for (Map.Entry<String, List<Row>> group : grouping.group(latest, type).entrySet()) {
      Entry entry = new Entry(group.getKey(), group.getValue(), type, grouping);
      entries.add(entry);
      total = total.plus(entry.estimate);
    }
    entries.sort(
        Comparator.comparingLong((Entry entry) -> -entry.estimate.value())
            .thenComparing(Entry::name));
    return new Top(total, List.copyOf(entries));
  }
}
