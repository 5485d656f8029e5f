// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.Optional;
import java.util.regex.Pattern;
import org.heapsampler.api.Row;

/** Tells the memory that an allocator takes in large chunks, to hand it out in small parts. */
final class Pools {
  /**
   * It fits the classes of Netty, Jetty, Undertow and XNIO, and no pool of threads or connections.
   */
  private static final Pattern CLASS =
      Pattern.compile("Pool\\w*(Arena|Chunk|Allocator)|Buffer(Slice)?Pool");

  private Pools() {}

  /** Returns a whole sentence if a pool took most of a native pile. */
  static Optional<String> advice(Pile pile) {
    return pile.isMostly(Pools::hasTaken)
        ? Optional.of(
            "A pool took this memory, and charges a whole chunk to whoever made it grow. The buffers that are never released may be from another line that uses the pool.")
        : Optional.empty();
  }

  private static boolean hasTaken(Row row) {
    return Exhaustion.DIRECT_MEMORY.has(row)
        && row.stack().stream().anyMatch(frame -> CLASS.matcher(frame.method()).find());
  }
}
