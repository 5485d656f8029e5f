// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package org.heapsampler.trials.support;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that a program has leaked, and prints the counts for the harness. */
public final class Tally {
  private final Map<String, AtomicLong> bytesByLeak = new ConcurrentHashMap<>();

  /** Adds to the count of the leak with this name. */
  public void add(String leak, long bytes) {
    bytesByLeak.computeIfAbsent(leak, _ -> new AtomicLong()).addAndGet(bytes);
  }

  /** Prints a line for each leak, such as {@code trial leaked:audit 4096}. */
  public void print() {
    bytesByLeak.forEach((leak, bytes) -> announce("leaked:" + leak, bytes.get()));
  }

  /** Prints a number on a line that the harness can tell from the program's other output. */
  public static void announce(String key, long value) {
    System.out.println("trial " + key + " " + value);
  }
}
