// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package org.heapsampler.trials.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;

/**
 * The clock and the background garbage of a small program.
 *
 * <p>Traffic begins with the first byte on standard input and ends with that input, so the harness
 * can attach first, and no program outlives it. A program calls this class and is never called by
 * it, so these frames are on no leak's stack.
 */
public final class Traffic {
  private static final long TICK_NANOS = 10_000_000;
  private static final int TICKS_BETWEEN_REPORTS = 10;

  private final Tally tally = new Tally();
  private final long start = System.nanoTime();
  private final byte[][] recentGarbage = new byte[8][];
  private volatile boolean ended;
  private int tick = -1;

  private Traffic() {}

  /** Waits until the harness is ready. */
  public static Traffic begin() {
    Tally.announce("ready", 0);
    readInput();
    Traffic traffic = new Traffic();
    Thread.ofPlatform().name("end-of-input").daemon().start(traffic::awaitEnd);
    return traffic;
  }

  /**
   * Makes 1 MB of garbage and waits for the next tick. There are 100 ticks in a second, and a
   * program that has fallen behind catches up.
   *
   * @return false once the traffic has ended
   */
  public boolean next() {
    for (int i = 0; i < 500; i++) {
      recentGarbage[i % recentGarbage.length] = new byte[2000];
    }
    return nextWithoutRequests();
  }

  /** Returns the number of this tick, from 0. */
  public int tick() {
    return tick;
  }

  /** As {@link #next}, but makes no garbage: the program has no requests. */
  public boolean nextWithoutRequests() {
    if (++tick % TICKS_BETWEEN_REPORTS == 0) {
      tally.print();
      Tally.announce("millis", tick * TICK_NANOS / 1_000_000);
    }
    return awaitTick();
  }

  /** Declares bytes that the program's only leak has gained. */
  public void leaked(long bytes) {
    leaked("", bytes);
  }

  /** Declares bytes that one of the program's several leaks has gained. */
  public void leaked(String leak, long bytes) {
    tally.add(leak, bytes);
  }

  private boolean awaitTick() {
    long due = start + tick * TICK_NANOS;
    while (System.nanoTime() < due) {
      LockSupport.parkNanos(due - System.nanoTime());
    }
    return !ended;
  }

  private void awaitEnd() {
    while (!ended) {
      ended = readInput() < 0;
    }
  }

  private static int readInput() {
    try {
      return System.in.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
