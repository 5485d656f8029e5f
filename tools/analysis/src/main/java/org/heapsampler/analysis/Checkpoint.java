// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * What one whole-heap collection found alive. Times are milliseconds since the recording began.
 *
 * @param millis when the collection began
 * @param rows all the profile's rows, history included
 */
record Checkpoint(Profile profile, long millis, Map<Source, List<Row>> rows) {

  /** Each class at a site is judged alone: a map's entries and its table grow in different ways. */
  record Source(String site, String className) {}

  /** Returns nothing if no whole-heap collection has run during the recording. */
  static Optional<Checkpoint> of(Profile profile) {
    OptionalLong millis = Timeline.collectionMillis(profile);
    if (millis.isEmpty() || !profile.types().contains(REACHABLE_SPACE)) {
      return Optional.empty();
    }
    Function<Row, String> site = Grouping.CALLER.namer(profile);
    return Optional.of(
        new Checkpoint(
            profile,
            millis.getAsLong(),
            Rows.groupBy(profile.rows(), row -> new Source(site.apply(row), Rows.className(row)))));
  }

  static Checkpoint nearest(List<Checkpoint> series, long millis) {
    return Collections.min(
        series, Comparator.comparingLong(point -> Math.abs(point.millis - millis)));
  }

  /** Returns the time in which reachable samples can have been born. */
  long windowMillis() {
    return Math.min(millis, profile.numericComment("sampling_millis").orElse(millis));
  }

  long birthMillis(Row row) {
    return Timeline.birthMillis(profile, row);
  }

  List<Row> all(Source source) {
    return rows.getOrDefault(source, List.of());
  }

  List<Row> reachable(Source source) {
    return all(source).stream().filter(row -> row.value(REACHABLE_SPACE) > 0).toList();
  }

  Estimate growthSince(Checkpoint earlier, Source source) {
    // Reachable objects are older than the collection, however much later the profile was taken.
    long gap = profile.duration().toMillis() - earlier.millis;
    return Change.within(earlier.reachable(source), reachable(source), gap, REACHABLE_SPACE);
  }
}
