// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.ClassSummary;
import org.heapsampler.analysis.Diff;
import org.heapsampler.analysis.Estimate;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.Leaks;
import org.heapsampler.analysis.Recordings;
import org.heapsampler.analysis.TextTable;
import org.heapsampler.analysis.Top;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/** The results as lines for a terminal. */
final class Text {
  private static final int SUMMARY_ROWS = 5;
  private static final int SUMMARY_SUSPECTS = 3;

  private Text() {}

  /** The largest sites, which {@code run} and {@code record} show before they name their file. */
  static List<String> summary(List<Profile> all) {
    List<String> lines = new ArrayList<>();
    for (Event kind : List.of(Event.HEAP, Event.NATIVE)) {
      List<Profile> profiles = Inputs.ofKind(kind, all);
      for (SampleType type :
          profiles.isEmpty() ? List.<SampleType>of() : List.of(ALLOC_SPACE, INUSE_SPACE)) {
        lines.add("");
        lines.addAll(
            top(profiles, Top.of(profiles, type, Grouping.APP), type, Grouping.APP, SUMMARY_ROWS));
      }
    }
    for (Profile census : Recordings.of(Inputs.ofKind(Event.CENSUS, all)).latest()) {
      lines.add("");
      lines.addAll(CensusText.of(census, SUMMARY_ROWS));
    }
    lines.add("");
    // A census of the same error has said so already.
    Caveats.of(all.stream().filter(profile -> !profile.isCensus()).toList()).stream()
        .filter(caveat -> !lines.contains(caveat))
        .forEachOrdered(lines::add);
    return lines;
  }

  /** What {@code run} and {@code record} end with. */
  static List<String> verdict(List<Profile> profiles) {
    List<String> lines = new ArrayList<>(List.of(""));
    lines.addAll(LeakText.of(Leaks.of(profiles), SUMMARY_SUSPECTS));
    return lines;
  }

  static List<String> top(
      List<Profile> profiles, Top top, SampleType type, Grouping grouping, int limit) {
    String subject = (profiles.get(0).isNative() ? "native " : "") + type;
    if (top.entries().isEmpty()) {
      return List.of(subject + ": nothing was sampled");
    }
    TextTable table = new TextTable(heading(type), "MARGIN", "SHARE", grouping.name());
    for (Top.Entry entry : first(top.entries(), limit)) {
      long value = entry.estimate().value();
      String detail = entry.detail();
      table.add(
          Units.of(type, value),
          margin(type, entry.estimate().margin()),
          Units.percent(value, top.total().value()),
          detail.isEmpty() ? entry.name() : entry.name() + "  " + detail);
    }
    List<String> lines = new ArrayList<>();
    lines.add(subject + ": " + estimate(type, top.total()) + " in all");
    lines.addAll(table.lines());
    addRest(lines, top.entries(), limit, type, entry -> entry.estimate().value());
    return lines;
  }

  static List<String> classes(
      List<ClassSummary> classes, SampleType type, boolean isNative, int limit) {
    TextTable table =
        new TextTable(
            type.name(),
            "MARGIN",
            "SHARE",
            "ALLOCATED",
            "OBJECTS",
            "LIVE",
            "OBJECTS",
            "YOUNGEST",
            "MEDIAN",
            "OLDEST",
            isNative ? "SOURCE" : "CLASS");
    long total = classes.stream().mapToLong(summary -> summary.estimate().value()).sum();
    for (ClassSummary summary : first(classes, limit)) {
      table.add(
          Units.of(type, summary.estimate().value()),
          margin(type, summary.estimate().margin()),
          Units.percent(summary.estimate().value(), total),
          Units.bytes(summary.allocatedBytes()),
          Units.count(summary.allocatedObjects()),
          Units.bytes(summary.liveBytes()),
          Units.count(summary.liveObjects()),
          age(summary, ClassSummary.Ages::youngest),
          age(summary, ClassSummary.Ages::median),
          age(summary, ClassSummary.Ages::oldest),
          summary.name());
    }
    List<String> lines = new ArrayList<>(table.lines());
    addRest(lines, classes, limit, type, summary -> summary.estimate().value());
    return lines;
  }

  static List<String> diff(Diff diff, SampleType type, Grouping grouping, int limit) {
    Diff.Entry total = diff.total();
    List<String> lines = new ArrayList<>();
    LongFunction<String> format = value -> diff.format(type, value);
    diff.operations()
        .ifPresent(
            counts ->
                lines.add(
                    "%s, per operation (%s before, %s after)"
                        .formatted(
                            counts.benchmark(),
                            Units.count(counts.before()),
                            Units.count(counts.after()))));
    lines.add(
        "%s: %s -> %s, %s %s%s"
            .formatted(
                type,
                format.apply(total.before()),
                format.apply(total.after()),
                signed(format, total.change()),
                "± " + format.apply(total.margin()),
                total.significant() ? "" : " (noise)"));
    TextTable table = new TextTable("CHANGE", "MARGIN", "BEFORE", "AFTER", "", grouping.name());
    for (Diff.Entry entry : first(diff.entries(), limit)) {
      table.add(
          signed(format, entry.change()),
          "± " + format.apply(entry.margin()),
          format.apply(entry.before()),
          format.apply(entry.after()),
          !entry.significant() ? "noise" : entry.change() > 0 ? "grew" : "shrank",
          entry.name());
    }
    lines.addAll(table.lines());
    addRest(lines, diff.entries(), limit, format, Diff.Entry::change);
    if (diff.entries().stream().noneMatch(Diff.Entry::significant)) {
      lines.add(
          "No "
              + (grouping == Grouping.APP ? "line" : grouping)
              + " changed by more than the noise.");
    }
    return lines;
  }

  static <T> List<T> first(List<T> items, int limit) {
    return items.subList(0, Math.min(limit, items.size()));
  }

  static <T> void addRest(
      List<String> lines, List<T> items, int limit, SampleType type, ToLongFunction<T> value) {
    addRest(lines, items, limit, rest -> Units.of(type, rest), value);
  }

  private static <T> void addRest(
      List<String> lines,
      List<T> items,
      int limit,
      LongFunction<String> format,
      ToLongFunction<T> value) {
    if (items.size() > limit) {
      long rest = items.stream().skip(limit).mapToLong(value).sum();
      lines.add("and " + Units.count(items.size() - limit) + " more: " + format.apply(rest));
    }
  }

  private static String age(ClassSummary summary, ToLongFunction<ClassSummary.Ages> which) {
    return summary.ages().map(ages -> Units.millis(which.applyAsLong(ages))).orElse("-");
  }

  static String heading(SampleType type) {
    return type.countsBytes() ? "BYTES" : "OBJECTS";
  }

  static String estimate(SampleType type, Estimate estimate) {
    return Units.of(type, estimate.value()) + " " + margin(type, estimate.margin());
  }

  private static String margin(SampleType type, long margin) {
    return "± " + Units.of(type, margin);
  }

  static String signed(LongFunction<String> format, long value) {
    return (value > 0 ? "+" : "") + format.apply(value);
  }
}
