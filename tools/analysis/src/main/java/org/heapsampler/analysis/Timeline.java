// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;
import static org.heapsampler.api.SampleType.RECENT_SPACE;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * When things happened within a recording, in milliseconds since it began. The time of day cannot
 * tell: it jumps when the machine is suspended or its clock is set.
 */
final class Timeline {
  /**
   * Orders the profiles of one recording. The time spent sampling comes first, because the duration
   * starts again when a delay ends, and the HTTP agent's profiles have none.
   */
  static final Comparator<Profile> ORDER =
      Comparator.comparingLong((Profile p) -> p.numericComment("sampling_millis").orElse(0))
          .thenComparing(Profile::duration)
          .thenComparing(Profile::time);

  /** Orders the censuses of one JVM, which need belong to no recording. */
  static final Comparator<Profile> UPTIME_ORDER =
      Comparator.comparingLong(Censuses::uptimeMillis).thenComparing(Profile::time);

  private static final String COLLECTION_MILLIS = "last_whole_heap_collection_millis";
  private static final String COLLECTION_TIME = "last_whole_heap_collection";

  /** Ages are known to a few milliseconds. */
  static final long AGE_ERROR_MILLIS = 20;

  private Timeline() {}

  /** Returns the time from one profile to another, which is negative if the second is earlier. */
  static long millisBetween(Profile from, Profile to) {
    return to.isCensus()
        ? Censuses.uptimeMillis(to) - Censuses.uptimeMillis(from)
        : to.duration().toMillis() - from.duration().toMillis();
  }

  static long birthMillis(Profile profile, Row row) {
    return profile.duration().toMillis() - row.ageMillis().orElse(0);
  }

  /** Returns a text that is the same for profiles that show the same whole-heap collection. */
  static Optional<String> collectionKey(Profile profile) {
    return profile.comment(COLLECTION_MILLIS).or(() -> profile.comment(COLLECTION_TIME));
  }

  /** Returns when the last whole-heap collection began, if there was one. */
  static OptionalLong collectionMillis(Profile profile) {
    OptionalLong stated = profile.numericComment(COLLECTION_MILLIS);
    if (stated.isPresent()) {
      return stated;
    }
    try {
      Instant began = Instant.parse(profile.comment(COLLECTION_TIME).orElse(""));
      long byTimeOfDay =
          profile.duration().plus(Duration.between(profile.time(), began)).toMillis();
      return OptionalLong.of(checkedAgainstAges(profile, byTimeOfDay));
    } catch (DateTimeException | ArithmeticException none) {
      return OptionalLong.empty();
    }
  }

  /**
   * Release 0.1.0 gives only the collection's time of day. But the rows fence it in: reachable
   * objects were born before the collection, and all other live ones after it. A time outside that
   * span shows that the clock jumped. The span's end then stands in for it. Nothing alive was born
   * within the span, so its end cannot make old objects pass for recent ones, as its start could.
   */
  private static long checkedAgainstAges(Profile profile, long claimed) {
    long earliest = 0;
    long latest = profile.duration().toMillis();
    for (Row row : profile.rows()) {
      long reachable = row.value(REACHABLE_SPACE);
      long live = row.value(INUSE_SPACE) + row.value(RECENT_SPACE);
      // A row with both kinds of object has only their mean age, which says nothing.
      if (live > 0 && reachable == live) {
        earliest = Math.max(earliest, birthMillis(profile, row));
      } else if (live > 0 && reachable == 0) {
        latest = Math.min(latest, birthMillis(profile, row));
      }
    }
    boolean possible =
        claimed >= earliest - AGE_ERROR_MILLIS && claimed <= latest + AGE_ERROR_MILLIS;
    return possible ? claimed : latest;
  }
}
