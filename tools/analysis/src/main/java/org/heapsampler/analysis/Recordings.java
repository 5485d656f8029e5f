// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/**
 * Sorts profiles by the recording they were taken of. A later profile includes all that an earlier
 * one counted, so only the latest may go into a sum.
 */
public final class Recordings {
  private final boolean keepsSeries;
  private final Map<String, NavigableMap<Instant, Profile>> byRecording = new LinkedHashMap<>();

  private Recordings(boolean keepsSeries) {
    this.keepsSeries = keepsSeries;
  }

  /** Returns an empty set that keeps only the latest profile of each recording. */
  public static Recordings keepingLatest() {
    return new Recordings(false);
  }

  /** Returns an empty set that also keeps the live rows of earlier profiles. */
  public static Recordings keepingSeries() {
    return new Recordings(true);
  }

  static Recordings of(List<Profile> profiles) {
    Recordings recordings = keepingSeries();
    profiles.forEach(recordings::add);
    return recordings;
  }

  /** Adds a profile, and lets go of what is no longer needed, so that long series fit in memory. */
  public void add(Profile profile) {
    // Go's profiles have no id. Their time still tells a file that is given twice.
    String id =
        profile
            .recordingId()
            .orElseGet(() -> profile.time() + " " + profile.total(SampleType.ALLOC_SPACE));
    NavigableMap<Instant, Profile> series = byRecording.computeIfAbsent(id, key -> new TreeMap<>());
    series.put(profile.time(), profile);
    Instant latest = series.lastKey();
    Instant superseded = latest.equals(profile.time()) ? series.lowerKey(latest) : profile.time();
    if (superseded != null) {
      series.computeIfPresent(superseded, (time, old) -> keepsSeries ? liveRows(old) : null);
    }
  }

  /** The out-of-memory profile stays whole, since it is judged in place of the one at exit. */
  private static Profile liveRows(Profile profile) {
    return profile.comments("trigger").contains("oom")
        ? profile
        : profile.filter(row -> row.ageMillis().isPresent());
  }

  /** Returns all profiles that were kept. */
  public List<Profile> profiles() {
    return series().stream().flatMap(List::stream).toList();
  }

  List<Profile> latest() {
    return series().stream().map(series -> series.get(series.size() - 1)).toList();
  }

  /** Returns each recording's profiles, oldest first. */
  List<List<Profile>> series() {
    List<List<Profile>> all = new ArrayList<>();
    byRecording.values().forEach(series -> all.add(List.copyOf(series.values())));
    return all;
  }

  /** Returns the latest profile of each recording; each must have the type. */
  static List<Profile> latestOf(List<Profile> profiles, SampleType type) {
    Recordings recordings = keepingLatest();
    for (Profile profile : profiles) {
      if (!profile.types().contains(type)) {
        throw new MissingDataException("the profile has no " + type + ", only " + profile.types());
      }
      recordings.add(profile);
    }
    return recordings.latest();
  }
}
