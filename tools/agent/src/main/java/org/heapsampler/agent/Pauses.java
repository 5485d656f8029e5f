// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.time.Duration;

/**
 * Rations all work that stops the application: collections, searches for paths and censuses. They
 * share one allowance, so together they take at most a tenth of the time in the long run.
 */
final class Pauses {
  /** Where a search for paths or a census ends, even if it is incomplete. */
  static final Duration LONGEST_SEARCH = Duration.ofSeconds(5);

  private static final Duration LEAST_COST = Duration.ofSeconds(1);
  private static final int CLOCK_TIME_PER_PAUSE_TIME = 10;

  private final Allowance allowance = new Allowance(Duration.ofSeconds(10));

  /** Returns how long it is until another pause is allowed; zero if one is allowed now. */
  Duration delay() {
    return allowance.delay();
  }

  /** Runs a job that pauses. One that fails is paid for too, since it may have paused first. */
  <T> T payFor(SharedWork.Job<T> job) throws IOException {
    long start = System.nanoTime();
    try {
      return job.run();
    } finally {
      long cost = (System.nanoTime() - start) * CLOCK_TIME_PER_PAUSE_TIME;
      allowance.spend(Duration.ofNanos(Math.max(cost, LEAST_COST.toNanos())));
    }
  }
}
