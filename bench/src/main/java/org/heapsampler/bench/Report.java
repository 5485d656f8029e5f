// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What a run prints: one table of figures against their targets, then the sections' own tables. */
final class Report {
  static final String NOT_MEASURED = "not measured";

  private final Table targets =
      new Table("Targets", List.of("Measure", "Measured", "Target", "Verdict"));
  private final List<Table> tables = new ArrayList<>(List.of(targets));

  /** Adds a table of details, for the caller to fill. */
  Table table(String title, String... headings) {
    return table(title, List.of(headings));
  }

  Table table(String title, List<String> headings) {
    Table table = new Table(title, headings);
    tables.add(table);
    return table;
  }

  /** A figure with an upper limit. It is met or missed only if its whole interval is. */
  void atMost(String measure, Estimate measured, double limit, String unit) {
    targets.row(
        measure,
        measured.format(unit),
        "at most " + bound(limit, unit),
        verdict(limit - measured.value(), measured.margin()));
  }

  /** As {@link #atMost}, for a figure with a lower limit. */
  void atLeast(String measure, Estimate measured, double limit, String unit) {
    targets.row(
        measure,
        measured.format(unit),
        "at least " + bound(limit, unit),
        verdict(measured.value() - limit, measured.margin()));
  }

  /** The room is how far the figure is on the good side of its limit. */
  private static String verdict(double room, double margin) {
    if (room >= margin) {
      return "met";
    }
    return room < -margin ? "missed" : "unclear";
  }

  private static String bound(double limit, String unit) {
    return Estimate.withUnit(BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString(), unit);
  }

  /** A target that is not a limit on a number. */
  void holds(String measure, String measured, String target, boolean met) {
    targets.row(measure, measured, target, met ? "met" : "missed");
  }

  void notMeasured(String measure, String reason) {
    targets.row(measure, NOT_MEASURED + ": " + reason, "", "");
  }

  String markdown() {
    return tables.stream()
        .filter(table -> !table.isEmpty())
        .map(Table::markdown)
        .collect(Collectors.joining("\n"));
  }
}
