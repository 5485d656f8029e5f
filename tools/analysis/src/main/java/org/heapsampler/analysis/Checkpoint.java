// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * What was held at one moment: all that a whole-heap collection found alive or, in a native
 * profile, all that was not yet freed.
 *
 * @param millis when the collection began or the native profile was taken, since the recording
 *     began
 * @param type the type that counts what was held
 */
record Checkpoint(Profile profile, long millis, SampleType type) {
  /**
   * Returns nothing for a heap profile if no whole-heap collection has run during the recording.
   */
  static Optional<Checkpoint> of(Profile profile) {
    if (profile.isNative()) {
      return Optional.of(new Checkpoint(profile, profile.duration().toMillis(), INUSE_SPACE));
    }
    OptionalLong millis = Timeline.collectionMillis(profile);
    return millis.isEmpty() || !profile.types().contains(REACHABLE_SPACE)
        ? Optional.empty()
        : Optional.of(new Checkpoint(profile, millis.getAsLong(), REACHABLE_SPACE));
  }

  /** Returns the time in which reachable samples can have been born. */
  long windowMillis() {
    return Math.min(millis, profile.numericComment("sampling_millis").orElse(millis));
  }

  long birthMillis(Row row) {
    return Timeline.birthMillis(profile, row);
  }

  long bytes() {
    return profile.total(type);
  }

  List<Row> reachable() {
    return profile.rows().stream().filter(row -> row.value(type) > 0).toList();
  }
}
