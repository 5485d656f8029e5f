// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The outcomes of all trials, and whether they meet the goals. */
final class Score {
  private record Entry(Trial trial, Outcome outcome) {}

  private final List<Entry> entries = new ArrayList<>();

  void add(Trial trial, List<Outcome> outcomes) {
    outcomes.forEach(outcome -> entries.add(new Entry(trial, outcome)));
  }

  /** Returns tables in Markdown, and then each trial that fell short. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (List<Outcome> columns : List.of(Outcome.OF_LEAKS, Outcome.OF_HEALTHY)) {
      String subject = columns.contains(Outcome.RIGHT) ? "Leaks" : "Healthy programs";
      lines.add(row(subject, columns.stream().map(outcome -> outcome.title)));
      lines.add("|---" + "|--:".repeat(columns.size()) + "|");
      for (Function<Trial, String> part :
          List.<Function<Trial, String>>of(
              trial -> trial.subject().set(),
              trial -> "`" + trial.route() + "`",
              Trial::collector,
              _ -> "**All**")) {
        entries.stream()
            .collect(
                Collectors.groupingBy(
                    entry -> part.apply(entry.trial), LinkedHashMap::new, Collectors.toList()))
            .forEach(
                (name, group) ->
                    lines.add(
                        row(
                            name,
                            columns.stream().map(outcome -> "" + count(group, List.of(outcome))))));
      }
      lines.add("");
    }
    entries.stream()
        .filter(entry -> entry.outcome != Outcome.RIGHT && entry.outcome != Outcome.CLEARED)
        .forEach(entry -> lines.add("- " + entry.trial.name() + ": " + entry.outcome.title));
    return lines;
  }

  boolean meetsGoals() {
    return count(entries, List.of(Outcome.RIGHT)) >= 0.95 * count(entries, Outcome.OF_LEAKS)
        && count(entries, List.of(Outcome.LIKELY)) <= 0.05 * count(entries, Outcome.OF_HEALTHY)
        && count(entries, List.of(Outcome.FALSE_ALL_CLEAR)) == 0;
  }

  private static long count(List<Entry> entries, List<Outcome> outcomes) {
    return entries.stream().filter(entry -> outcomes.contains(entry.outcome)).count();
  }

  private static String row(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).collect(Collectors.joining(" | ", "| ", " |"));
  }
}
