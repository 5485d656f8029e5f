// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.heapsampler.api.Profile;

/** One recording as the search for leaks sees it: its checkpoints, and whether they can tell. */
final class Series {
  /** Ages are known to a few milliseconds, so shorter slices would mean nothing. */
  private static final long LEAST_WINDOW_MILLIS = 100;

  private final Profile latest;
  private final List<Checkpoint> checkpoints;

  /** Takes the recording's profiles, oldest first. */
  Series(List<Profile> profiles) {
    latest = last(profiles);
    checkpoints = checkpointsOf(profiles);
  }

  Profile latest() {
    return latest;
  }

  List<Checkpoint> checkpoints() {
    return checkpoints;
  }

  boolean isJudgeable() {
    return !checkpoints.isEmpty() && last(checkpoints).windowMillis() >= LEAST_WINDOW_MILLIS;
  }

  /** Returns why a leak might not show, with the remedy. */
  Optional<String> obstacle() {
    if (!latest.types().contains(REACHABLE_SPACE)) {
      return Optional.of(
          "the profile has no ages and no reachable_space. Compare two of them with `diff`.");
    }
    if (checkpoints.isEmpty()) {
      return Optional.of(
          "no whole-heap collection ran during the recording, so dead objects look alive."
              + " `jcmd PID HeapSampler.dump` runs one first.");
    }
    Checkpoint end = last(checkpoints);
    long recorded = latest.numericComment("sampling_millis").orElse(0);
    if (!isJudgeable()) {
      return Optional.of(
          "the last whole-heap collection came after only %s of sampling. Record for longer."
              .formatted(Units.millis(Math.max(0, end.windowMillis()))));
    }
    if (end.windowMillis() < recorded / 2) {
      return Optional.of(
          "the last whole-heap collection saw only the first %s of %s."
                  .formatted(Units.millis(end.windowMillis()), Units.millis(recorded))
              + " `jcmd PID HeapSampler.dump` runs a new one.");
    }
    long samples = Rows.samples(end.profile().rows(), REACHABLE_SPACE);
    if (samples < LeakJudge.LEAST_SAMPLES && end.profile().rate() > 0) {
      return Optional.of(
          "too few samples are reachable (%d), so a leak of under %s would not show."
                  .formatted(
                      samples, Units.bytes(2 * LeakJudge.LEAST_SAMPLES * end.profile().rate()))
              + " Record for longer, or with a smaller rate.");
    }
    return Optional.empty();
  }

  /** Returns one checkpoint for each whole-heap collection that some profile saw. */
  private static List<Checkpoint> checkpointsOf(List<Profile> series) {
    // The first profile after a collection is nearest to what it found. Only one with paths, or the
    // last, which still has its history rows, is worth more.
    Map<Optional<String>, Profile> byCollection = new LinkedHashMap<>();
    for (Profile profile : series) {
      boolean isLast = Timeline.ORDER.compare(profile, last(series)) == 0;
      byCollection.merge(
          Timeline.collectionKey(profile),
          profile,
          (first, later) ->
              Holders.hasPaths(later) || (isLast && !Holders.hasPaths(first)) ? later : first);
    }
    List<Checkpoint> checkpoints = new ArrayList<>();
    byCollection.values().forEach(profile -> Checkpoint.of(profile).ifPresent(checkpoints::add));
    // What main's locals held is gone at exit, and that says nothing of the run before.
    int count = checkpoints.size();
    if (count > 1) {
      Profile end = last(checkpoints).profile();
      long before = checkpoints.get(count - 2).profile().total(REACHABLE_SPACE);
      if (Recordings.exited(end) && end.total(REACHABLE_SPACE) < before / 2) {
        checkpoints.remove(count - 1);
      }
    }
    return checkpoints;
  }

  private static <T> T last(List<T> list) {
    return list.get(list.size() - 1);
  }
}
