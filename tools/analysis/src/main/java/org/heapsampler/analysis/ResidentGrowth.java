// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Profile;

/**
 * Where the growth of a process's resident memory went, from the start of a native recording. The
 * heap, the native lines, the compiled code and the unexplained part add up to the growth, or to
 * more if something else shrank. None is negative.
 *
 * @param millis the time that it covers
 * @param before the resident bytes at the start
 * @param after those at the end
 * @param heap the growth of the resident part of the Java heap
 * @param nativeLines as much of {@code unfreed} as fits in the growth outside the heap
 * @param code the growth of the JVM's compiled code
 * @param unexplained the rest
 * @param unfreed the native bytes that are not yet freed. They need not be resident, and may have
 *     taken the place of older ones.
 * @param sites the application's lines that have those bytes beyond doubt, largest first
 */
public record ResidentGrowth(
    Optional<String> pid,
    long millis,
    long before,
    long after,
    long heap,
    long nativeLines,
    long code,
    long unexplained,
    Estimate unfreed,
    List<Suspect.Site> sites) {
  private static final int SITES_SHOWN = 3;

  /**
   * The allocator often has less than this to spare, so a smaller leak need not show in the size.
   */
  private static final long LEAST_TELLING_BYTES = 8 << 20;

  /**
   * One row of the account.
   *
   * @param isLine whether it is one of the native lines, and so within the row for all of them
   */
  public record Part(String name, long bytes, boolean isLine) {}

  /** Takes a native recording's profiles, oldest first. Returns nothing if they state no sizes. */
  static Optional<ResidentGrowth> of(List<Profile> profiles) {
    return OutsideHeap.untilLettingGo(profiles).stream()
        .reduce((earlier, later) -> later)
        .filter(end -> end.numericComment("resident_size_at_start").orElse(0) > 0)
        .map(ResidentGrowth::until);
  }

  private static ResidentGrowth until(Profile end) {
    Top lines = Top.of(List.of(end), INUSE_SPACE, Grouping.APP);
    long heap = change(end, "heap_resident");
    long outside = outsideGrowth(end);
    long code = within(change(end, "code_cache"), outside);
    long nativeLines = within(lines.total().value(), outside - code);
    return new ResidentGrowth(
        end.comment("pid"),
        end.duration().toMillis(),
        end.numericComment("resident_size_at_start").orElse(0),
        OutsideHeap.resident(end),
        Math.max(0, heap),
        nativeLines,
        code,
        outside - nativeLines - code,
        lines.total(),
        lines.entries().stream()
            .filter(entry -> entry.estimate().value() > entry.estimate().margin())
            .map(entry -> new Suspect.Site(entry.name(), entry.estimate().value()))
            .toList());
  }

  /**
   * Returns whether so many native bytes may have taken the place of ones from before the start.
   */
  static boolean mayHaveReplaced(long bytes, Profile end) {
    long before =
        end.numericComment("resident_size_at_start").orElse(0)
            - end.numericComment("heap_resident_at_start").orElse(0);
    return bytes >= LEAST_TELLING_BYTES && bytes <= before && outsideGrowth(end) < bytes / 4;
  }

  private static long outsideGrowth(Profile end) {
    return Math.max(0, change(end, "resident_size") - change(end, "heap_resident"));
  }

  private static long change(Profile end, String key) {
    long now = end.numericComment(key).orElse(0);
    return now - end.numericComment(key + "_at_start").orElse(now);
  }

  private static long within(long bytes, long most) {
    return Math.max(0, Math.min(bytes, most));
  }

  /** Returns the sentence that leads to the {@link #parts}. */
  public String headline() {
    long shrunk = heap + nativeLines + code + unexplained - (after - before);
    return "Resident memory went from %s to %s in %s. %s"
        .formatted(
            Units.bytes(before),
            Units.bytes(after),
            Units.millis(millis),
            shrunk >= 1 << 20
                ? "Some parts gave back %s, and these grew:".formatted(Units.bytes(shrunk))
                : "It grew by:");
  }

  /** Returns the rows of the account, each named to follow its size. */
  public List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    parts.add(new Part("in the Java heap", heap, false));
    parts.add(new Part(nativeName(), nativeLines, false));
    sites.stream()
        .limit(SITES_SHOWN)
        .filter(site -> site.bytes() >= unfreed.value() / 20)
        .forEach(site -> parts.add(new Part(site.name(), site.bytes(), true)));
    parts.add(new Part("of compiled code", code, false));
    String bound = unfreed.value() > nativeLines ? "or more " : "";
    parts.add(
        new Part(bound + "unexplained, which includes the JVM's own memory", unexplained, false));
    return parts;
  }

  private String nativeName() {
    if (unfreed.value() == nativeLines) {
      return "at native lines";
    }
    boolean isNoise = unfreed.value() - unfreed.margin() <= nativeLines;
    return "or less at native lines, which hold %s%s"
        .formatted(
            Units.bytes(unfreed.value()),
            isNoise
                ? " ± " + Units.bytes(unfreed.margin())
                : ": the rest is untouched, or took the place of older memory");
  }
}
