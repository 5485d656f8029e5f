// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.util.concurrent.CountDownLatch;

/** Finds how long an action keeps another thread from getting on. */
public final class HoldUp {
  private volatile boolean done;
  private long longestNanos;

  private HoldUp() {}

  /** Repeats {@code step} on a second thread during {@code action}; returns its longest turn. */
  public static double longestMillis(Runnable step, Runnable action) throws InterruptedException {
    HoldUp holdUp = new HoldUp();
    CountDownLatch running = new CountDownLatch(1);
    Thread witness = Thread.ofPlatform().daemon().start(() -> holdUp.repeat(step, running));
    running.await();
    action.run();
    holdUp.done = true;
    witness.join();
    return holdUp.longestNanos / 1e6;
  }

  private void repeat(Runnable step, CountDownLatch running) {
    step.run();
    running.countDown();
    long last = System.nanoTime();
    do {
      step.run();
      long now = System.nanoTime();
      longestNanos = Math.max(longestNanos, now - last);
      last = now;
    } while (!done);
  }
}
