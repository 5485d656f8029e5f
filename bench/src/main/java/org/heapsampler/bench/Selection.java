// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.workloads.Workload;

/**
 * What the command line asks for. Where it names nothing of a kind, that means all.
 *
 * @param effort scales every section's time and repetitions
 */
record Selection(
    List<Section> sections,
    List<String> parts,
    List<Workload> workloads,
    List<Profiler> profilers,
    double effort) {
  private static final String EFFORT = "--effort=";

  /** Throws IllegalArgumentException, with the usage as its message, for a word it cannot place. */
  static Selection parse(List<Section> all, List<String> arguments) {
    List<String> words =
        new ArrayList<>(arguments.stream().map(word -> word.toLowerCase(Locale.ROOT)).toList());
    double effort = 1;
    for (String option : take(words, List.copyOf(words), w -> w.startsWith(EFFORT) ? w : "")) {
      effort = parseEffort(option.substring(EFFORT.length()));
    }
    List<String> parts = take(words, partsOf(all), Function.identity());
    all.stream()
        .filter(section -> !Collections.disjoint(section.parts(), parts))
        .forEach(section -> words.add(section.name()));
    List<Section> sections = take(words, all, Section::name);
    List<Workload> workloads = take(words, Workload.compared(), Workload::word);
    List<Profiler> profilers = take(words, List.of(Profiler.values()), Profiler::word);
    if (!words.isEmpty()) {
      throw new IllegalArgumentException("Unknown: " + String.join(" ", words) + "\n" + usage(all));
    }
    if (sections.isEmpty()) {
      sections =
          all.stream().filter(each -> workloads.isEmpty() || each instanceof CostSection).toList();
    }
    return new Selection(
        sections,
        parts.isEmpty() ? partsOf(all) : parts,
        workloads.isEmpty() ? Workload.compared() : workloads,
        profilers.isEmpty() ? List.of(Profiler.values()) : profilers,
        effort);
  }

  private static List<String> partsOf(List<Section> sections) {
    return sections.stream().flatMap(section -> section.parts().stream()).toList();
  }

  private static double parseEffort(String text) {
    if (!text.matches("\\d*\\.?\\d+") || Double.parseDouble(text) == 0) {
      throw new IllegalArgumentException(EFFORT + text + " is not a positive number, such as 0.5");
    }
    return Double.parseDouble(text);
  }

  /** Returns the choices that {@code words} names, and removes their names from it. */
  private static <T> List<T> take(List<String> words, List<T> choices, Function<T, String> name) {
    List<T> named = choices.stream().filter(each -> words.contains(name.apply(each))).toList();
    words.removeAll(named.stream().map(name).toList());
    return named;
  }

  private static String usage(List<Section> sections) {
    return "Usage: bench/run.sh [--build-only | --no-build] [--effort=FACTOR] [NAME...]"
        + line("sections", sections.stream().map(Section::name))
        + line("parts", partsOf(sections).stream())
        + line("workloads", Workload.compared().stream().map(Workload::word))
        + line("profilers", Arrays.stream(Profiler.values()).map(Profiler::word));
  }

  private static String line(String kind, Stream<String> names) {
    return "\n  " + kind + ": " + String.join(" ", names.toList());
  }
}
