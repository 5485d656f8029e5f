// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/**
 * Sorts profiles by the recording they were taken of. A later profile includes all that an earlier
 * one counted, so only the latest may go into a sum. All censuses of one JVM count as one
 * recording.
 *
 * <p>A recording whose JVM died of an {@code OutOfMemoryError} ends with the profile of that
 * moment: by the exit, the error has often dropped what filled the heap.
 */
public final class Recordings {
  private final boolean keepsSeries;
  private final Map<String, NavigableSet<Profile>> byRecording = new LinkedHashMap<>();

  private Recordings(boolean keepsSeries) {
    this.keepsSeries = keepsSeries;
  }

  /** Returns an empty set that keeps only what a sum needs. */
  public static Recordings keepingLatest() {
    return new Recordings(false);
  }

  /** Returns an empty set that also keeps the live rows of earlier profiles. */
  public static Recordings keepingSeries() {
    return new Recordings(true);
  }

  /** Returns these profiles, sorted by recording. */
  public static Recordings of(List<Profile> profiles) {
    Recordings recordings = keepingSeries();
    profiles.forEach(recordings::add);
    return recordings;
  }

  /**
   * Adds a profile, and lets go of what is no longer needed, so that long series fit in memory.
   *
   * @throws MissingDataException if it is not a heap profile
   */
  public void add(Profile profile) {
    requireHeapProfile(profile);
    if (keepsSeries) {
      profile.earlier().forEach(this::add);
    }
    boolean isCensus = profile.isCensus();
    // Go's profiles have no id. Their time and totals still tell a file that is given twice.
    String id =
        (isCensus ? Censuses.jvmId(profile).map("JVM "::concat) : profile.recordingId())
            .orElseGet(
                () -> profile.time() + " " + profile.types().stream().map(profile::total).toList());
    NavigableSet<Profile> series =
        byRecording.computeIfAbsent(
            id, key -> new TreeSet<>(isCensus ? Timeline.UPTIME_ORDER : Timeline.ORDER));
    series.remove(profile); // Of two profiles of one moment, the one given last counts.
    series.add(profile.withEarlier(List.of()));
    Profile superseded = series.higher(profile) == null ? series.lower(profile) : profile;
    if (superseded != null && !ranOutOfMemory(superseded)) {
      series.remove(superseded);
      if (keepsSeries) {
        series.add(isCensus ? superseded : superseded.onlyLive());
      }
    }
  }

  private static void requireHeapProfile(Profile profile) {
    if (profile.types().isEmpty()) {
      List<String> names = profile.schema().names();
      String kind = names.contains("cpu") ? "a CPU profile" : "a pprof profile of something else";
      String counted = String.join(", ", names).replaceAll("[^\\w, ]", "?");
      throw new MissingDataException(
          String.format("this is %s (it counts %.80s), not a heap profile", kind, counted));
    }
  }

  static boolean ranOutOfMemory(Profile profile) {
    return profile.comments("trigger").contains("oom");
  }

  static boolean exited(Profile profile) {
    return profile.comments("trigger").contains("exit");
  }

  /** Returns all profiles that were kept. */
  public List<Profile> profiles() {
    return series().stream().flatMap(List::stream).toList();
  }

  /** Returns the profile that counts of each recording. */
  public List<Profile> latest() {
    return series().stream().map(series -> series.get(series.size() - 1)).toList();
  }

  /** Returns the profiles that may go into one sum. */
  List<Profile> summable() {
    List<Profile> latest = ofOneKind(latest());
    Benchmark.requireAllOrNone(latest);
    return Heaps.onceEach(latest);
  }

  /**
   * Kinds are never added up: heap profiles count if there are any, else native ones, else
   * censuses.
   */
  static List<Profile> ofOneKind(List<Profile> profiles) {
    List<Profile> sampled = profiles.stream().filter(each -> !each.isCensus()).toList();
    List<Profile> ofHeap = sampled.stream().filter(each -> !each.isNative()).toList();
    return !ofHeap.isEmpty() ? ofHeap : sampled.isEmpty() ? profiles : sampled;
  }

  /** Returns each recording's profiles, oldest first. */
  List<List<Profile>> series() {
    return byRecording.values().stream().map(Recordings::untilFatalError).toList();
  }

  /** A program that allocated a tenth more after the error has survived it. */
  private static List<Profile> untilFatalError(NavigableSet<Profile> series) {
    Profile last = series.last();
    for (Profile profile : series) {
      if (ranOutOfMemory(profile)
          && exited(last)
          && last.total(SampleType.ALLOC_SPACE) <= 1.1 * profile.total(SampleType.ALLOC_SPACE)) {
        return List.copyOf(series.headSet(profile, true));
      }
    }
    return List.copyOf(series);
  }

  /** Returns the profiles that may go into one sum; each must have the type. */
  static List<Profile> summableOf(List<Profile> profiles, SampleType type) {
    Recordings recordings = keepingLatest();
    for (Profile profile : ofOneKind(profiles)) {
      requireHeapProfile(profile);
      if (!profile.types().contains(type)) {
        throw new MissingDataException(
            (profile.isCensus()
                    ? "a census"
                    : profile.isNative() ? "a native profile" : "the profile")
                + " has no "
                + type
                + ", only "
                + profile.types());
      }
      recordings.add(profile);
    }
    return recordings.summable();
  }
}
