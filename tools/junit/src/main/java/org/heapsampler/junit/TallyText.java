// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import java.util.List;
import java.util.Set;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.Top;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/** Describes a tally for the person who has to fix the test. */
final class TallyText {
  private static final int MAX_LINES = 15;
  private static final int MAX_PATHS = 3;

  /** Under these the JVM loads a class or links a call site, which it does only once. */
  private static final Set<String> FIRST_USE =
      Set.of(
          "java.lang.ClassLoader.loadClass",
          "java.lang.invoke.MethodHandleNatives.linkCallSite",
          "java.lang.invoke.MethodHandleNatives.linkMethod");

  private TallyText() {}

  static String of(Tally.Kind kind, Profile profile) {
    StringBuilder text = new StringBuilder();
    text.append(Units.count(profile.total(kind.bytes))).append(" bytes in ");
    text.append(objects(profile.total(kind.objects)));
    if (profile.rows().isEmpty()) {
      return text.toString();
    }
    text.append(':');
    appendLines(kind, profile, text);
    appendPaths(kind, profile, text);
    if (profile.rows().stream().anyMatch(TallyText::isFirstUse)) {
      text.append("\nSome of this is the first use of a class or lambda, which")
          .append(" afterWarmUp(1) leaves out.");
    }
    return text.toString();
  }

  private static void appendLines(Tally.Kind kind, Profile profile, StringBuilder text) {
    List<Top.Entry> lines = Top.of(List.of(profile), kind.bytes, Grouping.APP).entries();
    List<Top.Entry> counts = Top.of(List.of(profile), kind.objects, Grouping.APP).entries();
    for (Top.Entry line : lines.subList(0, Math.min(lines.size(), MAX_LINES))) {
      long count =
          counts.stream()
              .filter(entry -> entry.name().equals(line.name()))
              .mapToLong(entry -> entry.estimate().value())
              .sum();
      // IDEs make a link of "at method(File.java:12)".
      text.append(
          "\n  %10s %16s  at %s  %s"
              .formatted(
                  Units.bytes(line.estimate().value()),
                  objects(count),
                  line.name(),
                  line.detail()));
    }
    if (lines.size() > MAX_LINES) {
      text.append("\n  and ").append(lines.size() - MAX_LINES).append(" smaller lines");
    }
  }

  private static void appendPaths(Tally.Kind kind, Profile profile, StringBuilder text) {
    profile.rows().stream()
        .sorted((a, b) -> Long.compare(b.value(kind.bytes), a.value(kind.bytes)))
        .flatMap(row -> row.path().stream())
        .distinct()
        .limit(MAX_PATHS)
        .forEach(path -> text.append("\nHeld by ").append(path));
  }

  private static boolean isFirstUse(Row row) {
    return row.stack().stream()
        .anyMatch(
            frame -> FIRST_USE.contains(frame.method()) || frame.method().endsWith(".<clinit>"));
  }

  private static String objects(long count) {
    return Units.count(count) + (count == 1 ? " object" : " objects");
  }
}
