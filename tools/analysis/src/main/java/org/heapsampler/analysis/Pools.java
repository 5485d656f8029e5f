// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.Optional;
import java.util.regex.Pattern;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Row;

/** Tells the memory that an allocator takes in large chunks, to hand it out in small parts. */
final class Pools {
  /** It fits pools of buffers, such as Netty's, and no pool of threads or connections. */
  private static final Pattern CLASS =
      Pattern.compile("Pool\\w*(Arena|Chunk|Allocator)|Buffer(Slice)?Pool");

  private Pools() {}

  /** Returns the package of the pool that took a row's memory, if one did. */
  static Optional<String> poolOf(Row row) {
    return Exhaustion.DIRECT_MEMORY.has(row)
        ? row.stack().stream()
            .map(Frame::method)
            .filter(method -> CLASS.matcher(method).find())
            .findFirst()
            .map(Names::packageOf)
        : Optional.empty();
  }

  /** Returns whole sentences if a pool took most of a native pile. */
  static Optional<String> advice(Pile pile) {
    return pile.isMostly(row -> poolOf(row).isPresent())
        ? Optional.of(
            "A pool took this memory, and charges a whole chunk to whoever made it grow. The buffers that are never released may be from any line that uses the pool.")
        : Optional.empty();
  }
}
