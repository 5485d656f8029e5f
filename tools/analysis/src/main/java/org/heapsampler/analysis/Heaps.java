// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.heapsampler.api.Profile;

/**
 * Keeps one heap from being counted twice in a sum. Profiles are added up only if they name
 * different processes; of those that may show the same heap, only the latest counts.
 *
 * <p>Two recordings with one process id may be of one JVM, or of two containers. A profile with no
 * process id, such as Go's, may be of any process. Whoever knows better says so with {@link
 * #separate}.
 */
public final class Heaps {
  private static final String SEPARATE = "separate_heap";

  private Heaps() {}

  /**
   * Returns the profile, marked to be added to those of other recordings whatever process it names.
   */
  public static Profile separate(Profile profile) {
    return profile.withComment(SEPARATE, "true");
  }

  /** Returns whole sentences about the profiles that a sum leaves out; usually none. */
  public static List<String> notes(List<Profile> profiles) {
    return byHeap(Recordings.ofOneKind(Recordings.of(profiles).latest())).stream()
        .filter(heap -> heap.size() > 1)
        .map(Heaps::note)
        .toList();
  }

  /** Takes one profile for each recording, and returns one for each heap. */
  static List<Profile> onceEach(List<Profile> recordings) {
    return byHeap(recordings).stream().map(Heaps::latest).toList();
  }

  private static Collection<List<Profile>> byHeap(List<Profile> recordings) {
    boolean allNamed =
        recordings.stream().allMatch(each -> isSeparate(each) || each.comment("pid").isPresent());
    Map<Object, List<Profile>> heaps = new LinkedHashMap<>();
    for (Profile profile : recordings) {
      Object heap = isSeparate(profile) ? new Object() : allNamed ? process(profile) : "any";
      heaps.computeIfAbsent(heap, unused -> new ArrayList<>()).add(profile);
    }
    return heaps.values();
  }

  /** A benchmark's profile has only what was allocated in its own iterations. */
  private static boolean isSeparate(Profile profile) {
    return profile.comment(SEPARATE).isPresent() || Benchmark.wrote(profile);
  }

  private static List<?> process(Profile profile) {
    return List.of(profile.comment("pid"), profile.comment("jvm"), profile.comment("collector"));
  }

  /** Different recordings have no clock in common but the time of day. */
  private static Profile latest(List<Profile> heap) {
    return heap.stream()
        .reduce(BinaryOperator.maxBy(Comparator.comparing(Profile::time)))
        .orElseThrow();
  }

  private static String note(List<Profile> heap) {
    String subject =
        heap.stream().allMatch(profile -> profile.comment("pid").isPresent())
            ? "recordings of process " + heap.get(0).comment("pid").orElseThrow()
            : "profiles";
    return "%d %s may show the same heap, so only the latest counts, of %s. If they show different heaps, --sum adds them up."
        .formatted(heap.size(), subject, latest(heap).time().truncatedTo(ChronoUnit.SECONDS));
  }
}
