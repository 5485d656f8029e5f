// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.heapsampler.api.Frame;

/** Shortens stacks and paths to what a person needs to read. */
final class Outline {
  /** Starts each entry that stands for several. */
  static final String FOLDED = "...";

  private static final int CALLERS = 3;
  private static final int SHORT_PATH = 5;

  private Outline() {}

  /**
   * Returns the callers of the frame at this level: the application's, or else those outside the
   * JDK. What lies between them is counted, or left out if it is only the JDK's or generated.
   */
  static List<Suspect.Caller> callers(List<Frame> stack, int level, Application application) {
    boolean isOurs = application.has(stack.get(level).method());
    List<Suspect.Caller> lines = new ArrayList<>();
    List<String> passed = new ArrayList<>();
    int shown = 0;
    for (Frame frame : stack.subList(level + 1, stack.size())) {
      if (shown == CALLERS || frame.isMarker()) { // The callers are unknown from a marker on.
        break;
      }
      if (application.has(frame.method()) || (!isOurs && isWritten(frame))) {
        summary(passed).ifPresent(text -> lines.add(new Suspect.Caller(text, true)));
        passed.clear();
        lines.add(new Suspect.Caller(frame.toString(), false));
        shown++;
      } else if (isWritten(frame)) {
        passed.add(frame.method());
      }
    }
    return List.copyOf(lines);
  }

  /** Returns what the frame at this level called, down to the allocation; nothing if it made it. */
  static Optional<String> callees(List<Frame> stack, int level) {
    List<String> methods =
        stack.subList(0, level).stream()
            .filter(frame -> !frame.isMarker() && !isPlumbing(frame))
            .map(frame -> Names.withoutPackage(frame.method()))
            .toList();
    if (methods.stream().distinct().count() <= 1) {
      return methods.stream().findFirst();
    }
    String between = methods.size() > 2 ? HeapPath.ARROW + FOLDED : "";
    return Optional.of(methods.get(methods.size() - 1) + between + HeapPath.ARROW + methods.get(0));
  }

  /** Returns the innermost method that is not the JDK's plumbing. */
  static Optional<String> allocator(List<Frame> stack) {
    return stack.stream()
        .filter(frame -> !frame.isMarker() && !isPlumbing(frame))
        .map(Frame::method)
        .findFirst();
  }

  private static boolean isWritten(Frame frame) {
    return !Names.isJdk(frame.method()) && !Names.isGenerated(frame.method());
  }

  private static boolean isPlumbing(Frame frame) {
    return Names.isGenerated(frame.method())
        || Names.startsWithAny(frame.method(), List.of("java.lang.invoke.", "jdk.internal."));
  }

  private static Optional<String> summary(List<String> methods) {
    if (methods.isEmpty()) {
      return Optional.empty();
    }
    List<String> owners =
        methods.stream()
            .map(
                method ->
                    Libraries.packageOf(method)
                        .map(name -> name.substring(0, name.length() - 1))
                        .orElse(Names.packageOf(method)))
            .distinct()
            .limit(3)
            .toList();
    return Optional.of(
        "%d %s of %s"
            .formatted(
                methods.size(),
                methods.size() == 1 ? "frame" : "frames",
                String.join(", ", owners)));
  }

  /** Keeps the root, the holder with the field before it, and the two fields after it. */
  static List<String> path(HeapPath path, int holder) {
    if (path.length() <= SHORT_PATH) {
      return path.elements();
    }
    List<Integer> fields =
        IntStream.range(0, path.length())
            .filter(i -> i == holder || !path.isStructure(i))
            .boxed()
            .toList();
    int place = fields.indexOf(holder);
    List<Integer> kept = fields.subList(Math.max(0, place - 1), Math.min(fields.size(), place + 3));
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < path.length(); i++) {
      if (i == 0 || kept.contains(i) || path.field(i).equals(HeapPath.SOFT_REFERENCE)) {
        lines.add(path.elements().get(i));
      } else if (!lines.get(lines.size() - 1).equals(FOLDED)) {
        lines.add(FOLDED);
      }
    }
    return List.copyOf(lines);
  }

  /** Returns how the roots reach an element: the root, and the last field before the element. */
  static List<String> route(HeapPath path, int index) {
    if (index == 0) {
      return List.of();
    }
    int last = index - 1;
    while (last > 0 && !path.isField(last)) {
      last--;
    }
    if (last == 0) {
      return List.of(path.kind(0));
    }
    return last == 1
        ? List.of(path.kind(0), path.field(last))
        : List.of(path.kind(0), FOLDED, path.field(last));
  }
}
