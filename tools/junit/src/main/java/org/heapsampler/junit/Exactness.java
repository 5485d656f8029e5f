// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import java.util.Optional;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/** Finds the reason, if there is one, why a recording at rate 0 does not give exact counts. */
final class Exactness {
  /** What the sampler calls a class or thread whose name it had no memory for. */
  static final String UNNAMED = "[other]";

  private static final String FOLDED = "[folded]";
  private static final String MORE_MEMORY =
      " Measure a smaller block, or raise -XX:HeapSamplingMaxMemory.";

  private Exactness() {}

  static Optional<String> doubt(Tally.Kind kind, Profile profile) {
    if (profile.rows().stream().anyMatch(Exactness::lacksDetail)) {
      return Optional.of(
          "the sampler reached its memory limit, and could not keep every stack and name."
              + MORE_MEMORY);
    }
    if (kind == Tally.Kind.ALLOCATED) {
      return Optional.empty();
    }
    if (profile.numericComment("follow_rate").orElse(0) > 0
        || profile.numericComment("dropped_samples").orElse(0) > 0) {
      return Optional.of(
          "the sampler reached its memory limit, and could not follow every object." + MORE_MEMORY);
    }
    String collection = profile.comment("collection").orElse("unknown");
    if (!collection.equals("done") || profile.total(SampleType.RECENT_SPACE) > 0) {
      return Optional.of(
          "no whole-heap collection has examined the objects (collection: " + collection + ").");
    }
    return Optional.empty();
  }

  private static boolean lacksDetail(Row row) {
    return row.stack().get(row.depth() - 1).method().equals(FOLDED)
        || row.className().filter(UNNAMED::equals).isPresent()
        || row.thread().filter(UNNAMED::equals).isPresent();
  }
}
