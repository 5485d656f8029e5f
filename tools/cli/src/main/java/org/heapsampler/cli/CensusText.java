// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.ClassSummary;
import org.heapsampler.analysis.Diff;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.HolderText;
import org.heapsampler.analysis.HolderTree;
import org.heapsampler.analysis.TextTable;
import org.heapsampler.analysis.Top;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/** The results of censuses as lines for a terminal. They are exact, so they have no margins. */
final class CensusText {
  private CensusText() {}

  /** What is missing comes first, since it changes how to read all the rest. */
  static List<String> of(Profile census, int limit) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Census of process %s at %s (%s, heap limit %s), in a pause of %s."
            .formatted(
                census.comment("pid").orElse("?"),
                census.time().truncatedTo(ChronoUnit.SECONDS),
                census.comment("collector").orElse("?"),
                Units.bytes(census.numericComment("heap_max").orElse(0)),
                Units.millis(census.numericComment("pause_millis").orElse(0))));
    lines.addAll(Caveats.of(List.of(census)));
    lines.addAll(HolderText.lines(HolderTree.of(census), limit));
    return lines;
  }

  static List<String> top(Top top, SampleType type, int limit) {
    TextTable table = new TextTable(Text.heading(type), "SHARE", "HOLDER");
    for (Top.Entry entry : Text.first(top.entries(), limit)) {
      long value = entry.estimate().value();
      table.add(
          Units.of(type, value),
          Units.percent(value, top.total().value()),
          entry.name() + "  " + entry.detail());
    }
    List<String> lines = withTotal(table, type, top.total().value());
    Text.addRest(lines, top.entries(), limit, type, entry -> entry.estimate().value());
    return lines;
  }

  static List<String> classes(List<ClassSummary> classes, SampleType type, int limit) {
    long total = classes.stream().mapToLong(summary -> summary.estimate().value()).sum();
    SampleType other = type.countsBytes() ? INUSE_OBJECTS : INUSE_SPACE;
    TextTable table = new TextTable(Text.heading(type), "SHARE", Text.heading(other), "CLASS");
    for (ClassSummary summary : Text.first(classes, limit)) {
      table.add(
          Units.of(type, summary.estimate().value()),
          Units.percent(summary.estimate().value(), total),
          Units.of(other, other.countsBytes() ? summary.liveBytes() : summary.liveObjects()),
          summary.name());
    }
    List<String> lines = withTotal(table, type, total);
    Text.addRest(lines, classes, limit, type, summary -> summary.estimate().value());
    return lines;
  }

  private static List<String> withTotal(TextTable table, SampleType type, long total) {
    List<String> lines = new ArrayList<>(List.of(type + ": " + Units.of(type, total) + " in all"));
    lines.addAll(table.lines());
    return lines;
  }

  static List<String> diff(Diff diff, SampleType type, Grouping grouping, int limit) {
    LongFunction<String> format = value -> Units.of(type, value);
    Diff.Entry total = diff.total();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s -> %s, %s"
            .formatted(
                type,
                format.apply(total.before()),
                format.apply(total.after()),
                Text.signed(format, total.change())));
    if (diff.entries().isEmpty()) {
      lines.add("No " + grouping + " changed.");
      return lines;
    }
    TextTable table = new TextTable("CHANGE", "BEFORE", "AFTER", "", grouping.name());
    for (Diff.Entry entry : Text.first(diff.entries(), limit)) {
      table.add(
          Text.signed(format, entry.change()),
          format.apply(entry.before()),
          format.apply(entry.after()),
          !entry.significant() ? "unknown" : entry.change() > 0 ? "grew" : "shrank",
          entry.name());
    }
    lines.addAll(table.lines());
    Text.addRest(lines, diff.entries(), limit, type, Diff.Entry::change);
    return lines;
  }
}
