// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * What one whole-heap collection found alive.
 *
 * @param millis when the collection began, since the recording did
 */
record Checkpoint(Profile profile, long millis) {
  /** Returns nothing if no whole-heap collection has run during the recording. */
  static Optional<Checkpoint> of(Profile profile) {
    OptionalLong millis = Timeline.collectionMillis(profile);
    return millis.isEmpty() || !profile.types().contains(REACHABLE_SPACE)
        ? Optional.empty()
        : Optional.of(new Checkpoint(profile, millis.getAsLong()));
  }

  /** Returns the time in which reachable samples can have been born. */
  long windowMillis() {
    return Math.min(millis, profile.numericComment("sampling_millis").orElse(millis));
  }

  long birthMillis(Row row) {
    return Timeline.birthMillis(profile, row);
  }

  long bytes() {
    return profile.total(REACHABLE_SPACE);
  }

  List<Row> reachable() {
    return profile.rows().stream().filter(row -> row.value(REACHABLE_SPACE) > 0).toList();
  }
}
