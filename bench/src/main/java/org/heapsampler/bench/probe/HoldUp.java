// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Finds how long an action keeps another thread from getting on. The time in which that thread or
 * the VM thread waits for a core does not count: with few cores, any work at all causes some.
 */
public final class HoldUp {
  private volatile boolean done;
  private long longestNanos = -1;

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
    if (holdUp.longestNanos < 0) {
      throw new IllegalStateException("the second thread failed");
    }
    return holdUp.longestNanos / 1e6;
  }

  private void repeat(Runnable step, CountDownLatch running) {
    try (StallClock clock = new StallClock(List.of(StallClock.currentThread(), vmThread()))) {
      step.run();
      long _ = clock.lapNanos();
      running.countDown();
      long longest = 0;
      do {
        step.run();
        longest = Math.max(longest, clock.lapNanos());
      } while (!done);
      longestNanos = longest;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      running.countDown();
    }
  }

  private static Path vmThread() throws IOException {
    return Threads.named(name -> name.equals("VM Thread")).getFirst();
  }
}
