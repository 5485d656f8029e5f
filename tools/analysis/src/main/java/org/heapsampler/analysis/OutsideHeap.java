// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.heapsampler.api.Profile;

/**
 * Whether a process grows where its recording cannot see: outside the Java heap and, for a native
 * recording, outside the memory that it follows.
 */
record OutsideHeap(boolean grows, List<String> sentences) {
  private static final long LEAST_BYTES = 32 << 20;

  /**
   * The collectors' own tables grow with the part of the heap that is touched, by up to so much.
   */
  private static final double COLLECTOR_SHARE = 0.1;

  /** Takes a recording's profiles, oldest first. */
  static OutsideHeap of(List<Profile> profiles) {
    List<Profile> sized = untilLettingGo(profiles);
    int count = sized.size();
    if (count < 2) {
      return new OutsideHeap(
          false, List.of("It cannot see growth outside the heap, which takes two profiles."));
    }
    Profile first = sized.get(0);
    Profile last = sized.get(count - 1);
    Profile middle =
        Collections.min(
            sized.subList(0, count - 1),
            Comparator.comparingLong(
                profile ->
                    Math.abs(
                        Timeline.millisBetween(first, profile)
                            - Timeline.millisBetween(profile, last))));
    long growth = growth(first, last);
    // Loading classes and compiling them takes memory too, but that tails off.
    boolean keepsUp = growth(middle, last) >= Math.max(LEAST_BYTES / 2, growth / 4);
    if (growth >= Math.max(LEAST_BYTES, outside(first) / 10) && keepsUp) {
      return new OutsideHeap(
          true,
          last.isNative()
              ? List.of(
                  "The part of the growth that no native line explains has not stopped."
                      + counts(middle, last),
                  NextCommand.toSeeTheRest(Series.last(profiles)))
              : List.of(
                  "Resident memory grew from %s to %s in %s, %s of it outside the heap.%s"
                      .formatted(
                          Units.bytes(resident(first)),
                          Units.bytes(resident(last)),
                          Units.millis(Timeline.millisBetween(first, last)),
                          Units.bytes(growth),
                          counts(middle, last)),
                  NextCommand.toRecordNative(Series.last(profiles))));
    }
    String calm =
        growth >= LEAST_BYTES
            ? "Outside the heap the process took %s more, mostly early on, as a JVM does that warms up."
                .formatted(Units.bytes(growth))
            : "Growth outside the heap, if any, was under %s.".formatted(Units.bytes(LEAST_BYTES));
    String unsure =
        "These profiles cannot tell growth outside the heap from the heap being touched for the first time.";
    boolean isUnsure = !knowsHeap(last) && resident(last) - resident(first) >= LEAST_BYTES;
    return new OutsideHeap(false, List.of(isUnsure ? unsure : calm));
  }

  /**
   * Returns the profiles that state a size, without the exit if the program had freed memory by
   * then.
   */
  static List<Profile> untilLettingGo(List<Profile> profiles) {
    List<Profile> sized = profiles.stream().filter(profile -> resident(profile) > 0).toList();
    boolean hasLetGo =
        sized.size() > 2
            && Recordings.exited(Series.last(sized))
            && outside(Series.last(sized)) < outside(sized.get(sized.size() - 2));
    return hasLetGo ? sized.subList(0, sized.size() - 1) : sized;
  }

  static long resident(Profile profile) {
    return profile.numericComment("resident_size").orElse(0);
  }

  private static boolean knowsHeap(Profile profile) {
    return profile.numericComment("heap_resident").isPresent();
  }

  private static long outside(Profile profile) {
    return resident(profile) - profile.numericComment("heap_resident").orElse(0);
  }

  /** Release 0.1.0 gives only the committed size of the heap, all of which may be newly touched. */
  private static long growth(Profile from, Profile to) {
    long touched =
        knowsHeap(to)
            ? to.numericComment("heap_resident").orElse(0)
                - from.numericComment("heap_resident").orElse(0)
            : to.numericComment("heap_committed").orElse(0)
                - Math.min(resident(from), from.numericComment("heap_used").orElse(0));
    long followed =
        to.isNative() ? Math.max(0, to.total(INUSE_SPACE) - from.total(INUSE_SPACE)) : 0;
    return resident(to)
        - resident(from)
        - followed
        - touched
        - Math.round(COLLECTOR_SHARE * Math.max(0, touched));
  }

  private static String counts(Profile from, Profile to) {
    return rise("threads", "java_threads", 20, from, to)
        + rise("classes", "loaded_classes", 1000, from, to);
  }

  private static String rise(String things, String key, long least, Profile from, Profile to) {
    long before = from.numericComment(key).orElse(0);
    long after = to.numericComment(key).orElse(0);
    return after - before >= Math.max(least, before / 4)
        ? " Its %s rose from %s to %s.".formatted(things, Units.count(before), Units.count(after))
        : "";
  }
}
