// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.Arrays;
import java.util.Optional;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/** Memory outside the heap that has a limit of its own, and an {@code OutOfMemoryError} for it. */
enum Exhaustion {
  DIRECT_MEMORY("direct memory", "Unsafe"),
  METASPACE("metaspace", "metaspace");

  private final String words;
  private final String source;

  Exhaustion(String words, String source) {
    this.words = words;
    this.source = source;
  }

  /** Returns what ran out when this profile was written, unless it was the heap or nothing. */
  static Optional<Exhaustion> of(Profile profile) {
    return Arrays.stream(values())
        .filter(each -> profile.comments("exhausted").contains(each.words))
        .findFirst();
  }

  /** Returns whether a row of a native profile is of this memory. */
  boolean has(Row row) {
    return row.source().filter(source::equals).isPresent();
  }

  long bytesIn(Profile profile) {
    return profile.filter(this::has).total(INUSE_SPACE);
  }

  @Override
  public String toString() {
    return words;
  }
}
