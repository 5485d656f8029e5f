// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.heapsampler.api.Frame;

/**
 * The rows, locations and uncompressed bytes that one part of a scrape may still take. Sizes are
 * upper bounds of what pprof's encoding needs. A location, function or file name is paid for by the
 * first stack to use it.
 */
final class Budget {
  /** Tags, lengths and four values of at most 10 bytes. */
  private static final int ROW_BYTES = 48;

  /** An id below 2^14, which the limits on locations see to. */
  private static final int FRAME_BYTES = 2;

  private static final int LOCATION_BYTES = 28;

  /** The message, and the tags and lengths of its three strings. */
  private static final int FUNCTION_BYTES = 30;

  record Limit(int rows, int locations, int bytes) {
    Limit times(double scale) {
      return new Limit((int) (rows * scale), (int) (locations * scale), (int) (bytes * scale));
    }
  }

  private final Limit limit;

  /** The addresses of locations and the hashes of names, shared by the parts of a scrape. */
  private final Set<Long> paid;

  private int rows;
  private int locations;
  private int bytes;
  private boolean closed;

  Budget(Limit limit, Set<Long> paid) {
    this.limit = limit;
    this.paid = paid;
  }

  /** Returns what a row costs if all its frames are paid for. */
  static int rowBytes(Stack stack) {
    return ROW_BYTES + FRAME_BYTES * stack.depth();
  }

  boolean isUsedLessThan(double share) {
    return rows < limit.rows() * share
        && locations < limit.locations() * share
        && bytes < limit.bytes() * share;
  }

  /**
   * Like {@link #take}, but refuses everything after its first refusal. Otherwise a stack might be
   * refused now and fit later, when others have paid for its frames.
   */
  boolean takeOrClose(Stack stack, DiskTables tables) throws IOException {
    closed = closed || !take(stack, tables);
    return !closed;
  }

  /** Pays for a row with this stack, if it fits. */
  boolean take(Stack stack, DiskTables tables) throws IOException {
    Set<Long> unpaid = new HashSet<>();
    int newLocations = 0;
    int cost = rowBytes(stack);
    for (int level = 0; level < stack.depth() && hasRoomFor(newLocations, cost); level++) {
      int location = stack.locations()[level];
      if (isNew(tables.address(location), unpaid)) {
        newLocations++;
        cost += LOCATION_BYTES + namesBytes(tables.frame(location), unpaid);
      }
    }
    if (!hasRoomFor(newLocations, cost)) {
      return false;
    }
    paid.addAll(unpaid);
    rows++;
    locations += newLocations;
    bytes += cost;
    return true;
  }

  private boolean hasRoomFor(int newLocations, int cost) {
    return rows < limit.rows()
        && locations + newLocations <= limit.locations()
        && bytes + cost <= limit.bytes();
  }

  private int namesBytes(Frame frame, Set<Long> unpaid) {
    byte[] file = frame.file().getBytes(UTF_8);
    byte[] names = (frame.method() + frame.systemName()).getBytes(UTF_8);
    long fileHash = hash(-1, file);
    return (isNew(fileHash, unpaid) ? file.length : 0)
        + (isNew(hash(fileHash, names), unpaid) ? FUNCTION_BYTES + names.length : 0);
  }

  private boolean isNew(long item, Set<Long> unpaid) {
    return !paid.contains(item) && unpaid.add(item);
  }

  private static long hash(long seed, byte[] text) {
    long hash = seed;
    for (byte part : text) {
      hash = Stack.mix(hash, part);
    }
    return hash;
  }
}
