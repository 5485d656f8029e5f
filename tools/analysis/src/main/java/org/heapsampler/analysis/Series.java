// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.heapsampler.api.Profile;

/** One recording as the search for leaks sees it: its profiles, and the checkpoints among them. */
final class Series {
  /** Ages are known to a few milliseconds, so a shorter time would show no pattern. */
  static final long LEAST_WINDOW_MILLIS = 100;

  /** A program may be shutting down during this last part of its allocation. */
  private static final double CLOSING = 0.1;

  private final List<Profile> profiles;
  private final List<Checkpoint> checkpoints;
  private final Work work;
  private final Application application;

  // By identity, since a profile's hash code would visit all its frames and rows.
  private final IdentityHashMap<Profile, Places> places = new IdentityHashMap<>();
  private final IdentityHashMap<Profile, HeapUse> heapUses = new IdentityHashMap<>();

  /** Takes the recording's profiles, oldest first. */
  Series(List<Profile> profiles) {
    this.profiles = profiles;
    this.checkpoints = checkpointsOf(profiles);
    this.work = new Work(profiles);
    this.application = Application.of(last(profiles));
  }

  /**
   * Each native profile is one. Of the heap profiles that show one collection, the first is nearest
   * to what it found.
   */
  private static List<Checkpoint> checkpointsOf(List<Profile> profiles) {
    Map<Optional<String>, Profile> byCollection = new LinkedHashMap<>();
    for (Profile profile : profiles) {
      byCollection.merge(
          profile.isNative()
              ? Optional.of(profile.duration().toString())
              : Timeline.collectionKey(profile),
          profile,
          (first, later) -> Holders.hasPaths(later) ? later : first);
    }
    return byCollection.values().stream()
        .flatMap(profile -> Checkpoint.of(profile).stream())
        .toList();
  }

  static <T> T last(List<T> list) {
    return list.get(list.size() - 1);
  }

  List<Profile> profiles() {
    return profiles;
  }

  Profile latest() {
    return last(profiles);
  }

  List<Checkpoint> checkpoints() {
    return checkpoints;
  }

  Work work() {
    return work;
  }

  /**
   * Returns the clock that runs with the program's allocation. Native allocation is no measure of
   * work: a pool that fills may be all there is of it. So there the time stands in.
   */
  Clock workClock(long endMillis) {
    return isNative() ? Clock.ofTime(endMillis) : Clock.ofWork(work, endMillis);
  }

  boolean isNative() {
    return latest().isNative();
  }

  Application application() {
    return application;
  }

  /** Returns the application's lines in one of the profiles. */
  Places places(Profile profile) {
    return places.computeIfAbsent(profile, unused -> Places.of(profile, application));
  }

  HeapUse heapUse(Profile profile) {
    return heapUses.computeIfAbsent(profile, unused -> HeapUse.of(profile, this));
  }

  boolean isJudgeable() {
    return !checkpoints.isEmpty()
        && (last(checkpoints).windowMillis() >= LEAST_WINDOW_MILLIS
            || (isNative() && Exhaustion.of(latest()).isPresent()));
  }

  /** Returns the time of sampling that no whole-heap collection has examined. */
  long unexaminedMillis() {
    return Math.max(
        0,
        Work.samplingMillis(latest())
            - (checkpoints.isEmpty() ? 0 : last(checkpoints).windowMillis()));
  }

  boolean isMostlyUnexamined() {
    return unexaminedMillis() > Work.samplingMillis(latest()) / 2;
  }

  /** Returns the checkpoints up to the fullest one near the exit, if the JVM has exited since. */
  Optional<List<Checkpoint>> beforeLettingGo() {
    if (!Recordings.exited(latest())) {
      return Optional.empty();
    }
    Clock clock = workClock(Work.samplingMillis(latest()));
    int fullest = checkpoints.size() - 2;
    for (int i = fullest; i > 0 && clock.position(checkpoints.get(i).millis()) > 1 - CLOSING; i--) {
      if (checkpoints.get(i - 1).bytes() > 1.1 * checkpoints.get(fullest).bytes()) {
        fullest = i - 1;
      }
    }
    return fullest < 0 || checkpoints.get(fullest).windowMillis() < LEAST_WINDOW_MILLIS
        ? Optional.empty()
        : Optional.of(checkpoints.subList(0, fullest + 1));
  }

  /** Returns the rate behind the weights of the live objects. */
  long followRate() {
    return latest().numericComment("follow_rate").orElse(latest().rate());
  }
}
