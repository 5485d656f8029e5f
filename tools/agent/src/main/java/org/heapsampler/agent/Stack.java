// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.util.Arrays;

/**
 * A stack as scrapers see it.
 *
 * @param key a hash of the frames' addresses, which is how Alloy tells stacks apart. It is the same
 *     in every dump.
 * @param locations the frames' ids in one dump's {@link DiskTables}, innermost first
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by key alone, and never changed.
record Stack(long key, int[] locations) {
  /** Pyroscope drops the innermost frames of a deeper stack, and so the line that allocated. */
  private static final int MAX_DEPTH = 1000;

  static Stack of(int[] locations, DiskTables tables) throws IOException {
    if (locations.length > MAX_DEPTH) {
      return underRoot(DiskTables.TRUNCATED, locations, MAX_DEPTH - 1, tables);
    }
    long key = 0;
    for (int location : locations) {
      key = mix(key, tables.address(location));
    }
    return new Stack(key, locations);
  }

  /** Returns the stack that holds what has no other place: the root {@code [folded]} alone. */
  static Stack rest(DiskTables tables) throws IOException {
    return of(new int[] {DiskTables.FOLDED}, tables);
  }

  /** Adds a number to a hash. */
  static long mix(long hash, long number) {
    long product = (hash ^ number) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 32);
  }

  int depth() {
    return locations.length;
  }

  /** Returns at most this many innermost frames, under the root {@code [folded]}. */
  Stack folded(int depth, DiskTables tables) throws IOException {
    // A marker, such as the VM's own [folded], is always the root. The new root takes its place.
    boolean dropsRoot = depth() <= depth && tables.frame(locations[depth() - 1]).isMarker();
    int kept = dropsRoot ? depth() - 1 : Math.min(depth, depth());
    return underRoot(DiskTables.FOLDED, locations, kept, tables);
  }

  private static Stack underRoot(int root, int[] locations, int kept, DiskTables tables)
      throws IOException {
    int[] shorter = Arrays.copyOf(locations, kept + 1);
    shorter[kept] = root;
    return of(shorter, tables);
  }
}
