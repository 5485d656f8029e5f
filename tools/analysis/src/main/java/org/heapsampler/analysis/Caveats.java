// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;

/** What the JVM said about a profile that changes how to read it. */
public final class Caveats {
  /** Most heaps have a few very long paths, which are no reason to doubt the rest. */
  private static final double NOTABLE_SHARE = 0.05;

  private Caveats() {}

  /**
   * Returns whole sentences about the latest profile of each recording, and about a heap that ran
   * out before it; usually none.
   */
  public static List<String> of(List<Profile> profiles) {
    List<String> notes = new ArrayList<>();
    for (Profile profile : Recordings.of(profiles).latest()) {
      if (profile.isCensus()) {
        Censuses.shortfall(profile).ifPresent(notes::add);
        if (Exhaustion.of(profile).equals(Optional.of(Exhaustion.METASPACE))) {
          notes.add(
              "Metaspace ran out, not the heap. Look for a holder of many class loaders or classes.");
        }
        continue;
      }
      if (profile.memoryLimitReached()) {
        notes.add(
            "The sampler reached its memory limit. Totals are still unbiased, but margins are wider"
                + " and some stacks are cut short; -XX:HeapSamplingMaxMemory raises the limit.");
      }
      profile
          .comment("collection")
          .filter(outcome -> outcome.startsWith("skipped"))
          .ifPresent(
              outcome ->
                  notes.add("Dead objects may count as in use: collection " + outcome + "."));
      profile
          .comment("paths")
          .filter(outcome -> !outcome.equals("complete"))
          .ifPresent(outcome -> notes.add("Paths from the roots: " + outcome + "."));
      cutPaths(profile).ifPresent(notes::add);
    }
    for (Profile profile : profiles) {
      failure(profile).ifPresent(notes::add);
    }
    return notes.stream().distinct().toList();
  }

  private static Optional<String> cutPaths(Profile profile) {
    long all = profile.total(REACHABLE_SPACE);
    long cut =
        profile
            .filter(row -> row.path().filter(Caveats::mayHideHolder).isPresent())
            .total(REACHABLE_SPACE);
    if (cut <= 0 || cut < NOTABLE_SHARE * all) {
      return Optional.empty();
    }
    return Optional.of(
        "For %s (%s of the reachable bytes) the path from the roots is cut short at [...], so the real holder may be further along it."
            .formatted(Units.bytes(cut), Units.percent(cut, all)));
  }

  /** Whatever lies beyond a soft reference is only softly held, and that is the answer. */
  private static boolean mayHideHolder(String path) {
    return path.endsWith(HeapPath.MERGED) && !path.contains(HeapPath.SOFT_REFERENCE);
  }

  private static Optional<String> failure(Profile profile) {
    OptionalLong failed = profile.numericComment("failed_allocation_bytes");
    String bytes = Units.bytes(failed.orElse(0));
    return Exhaustion.of(profile)
        .filter(unused -> failed.isPresent())
        .map(memory -> "The JVM ran out of %s while allocating %s".formatted(memory, bytes))
        .or(
            () ->
                profile
                    .comment("failed_allocation_class")
                    .map(
                        name -> "The heap ran out while allocating %s (%s)".formatted(name, bytes)))
        .map(start -> start + placeOfFailure(profile).map(" at "::concat).orElse("") + ".");
  }

  private static Optional<String> placeOfFailure(Profile profile) {
    List<String> stack = profile.comments("failed_allocation_at");
    Application application = Application.of(profile);
    return Stream.of(
            stack.stream().filter(frame -> application.has(Names.methodOf(frame))),
            stack.stream().filter(frame -> !Names.isJdk(frame)),
            stack.stream())
        .flatMap(frames -> frames)
        .findFirst();
  }
}
