// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.Set;
import org.heapsampler.api.Frame;

/**
 * The rows and uncompressed bytes that one part of a scrape may still take. Sizes are upper bounds
 * of what pprof's encoding needs. A location or function is paid for by the first stack to use it.
 */
final class Budget {
  /** Tags, lengths and four values of at most 10 bytes. */
  private static final int ROW_BYTES = 50;

  /** An id below 2^21. */
  private static final int FRAME_BYTES = 3;

  private static final int LOCATION_BYTES = 32;

  /** The message, and the tags and lengths of its three strings. */
  private static final int FUNCTION_BYTES = 32;

  private final int maxRows;
  private final int maxBytes;

  /** The addresses of locations and the hashes of functions, shared by the parts of a scrape. */
  private final Set<Long> paid;

  private int rows;
  private int bytes;
  private boolean closed;

  Budget(int maxRows, int maxBytes, Set<Long> paid) {
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.paid = paid;
  }

  boolean isUsedLessThan(double share) {
    return rows < maxRows * share && bytes < maxBytes * share;
  }

  /**
   * Like {@link #take}, but refuses everything after its first refusal. Otherwise a stack might be
   * refused now and fit later, when others have paid for its frames.
   */
  boolean takeOrClose(Stack stack) {
    closed = closed || !take(stack);
    return !closed;
  }

  /** Pays for a row with this stack, if it fits. */
  boolean take(Stack stack) {
    if (rows == maxRows) {
      return false;
    }
    Set<Long> unpaid = new HashSet<>();
    long cost = ROW_BYTES + (long) FRAME_BYTES * stack.frames().size();
    for (Frame frame : stack.frames()) {
      if (!paid.contains(frame.address()) && unpaid.add(frame.address())) {
        cost += LOCATION_BYTES;
        long function = (long) frame.systemName().hashCode() << 32 ^ frame.method().hashCode();
        if (!paid.contains(function) && unpaid.add(function)) {
          String names = frame.method() + frame.systemName() + frame.file();
          cost += FUNCTION_BYTES + names.getBytes(UTF_8).length;
        }
      }
    }
    if (bytes + cost > maxBytes) {
      return false;
    }
    paid.addAll(unpaid);
    rows++;
    bytes += (int) cost;
    return true;
  }
}
