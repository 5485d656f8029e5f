// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/**
 * The bounded set of threads that serve requests.
 *
 * <p>The server reads and writes with blocking calls, so a slow client holds a thread. Such a
 * thread is interrupted, which closes its connection: after a long wait, or after a short one if
 * other clients are queueing. The queue is bounded by the server's limit on connections.
 *
 * <p>A wait is measured by counting the checks that run during it. So a pause of the whole JVM, as
 * for a collection, counts as one check and is not taken for the client's slowness.
 */
final class Workers implements Executor {
  private static final int THREADS = 64;
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration PATIENCE_WHEN_BUSY = Duration.ofMillis(500);
  private static final long CHECK_MILLIS = 250;
  private static final long IDLE_SECONDS = 30;

  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          IDLE_SECONDS,
          SECONDS,
          new LinkedBlockingQueue<>(),
          task -> daemon("worker", task));
  private final ScheduledThreadPoolExecutor clock =
      new ScheduledThreadPoolExecutor(1, task -> daemon("clock", task));

  /** For how many checks each thread has waited for its client. Guarded by this. */
  private final Map<Thread, Integer> checksWaited = new HashMap<>();

  Workers() {
    pool.allowCoreThreadTimeOut(true);
    clock.setRemoveOnCancelPolicy(true);
  }

  static Thread daemon(String job, Runnable task) {
    Thread thread = new Thread(null, task, "heapsampler-agent-" + job, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Workers.class.getClassLoader());
    return thread;
  }

  @Override
  public void execute(Runnable exchange) {
    pool.execute(() -> runWatched(exchange));
  }

  /** Runs the part of an exchange whose length is not the client's doing. */
  <T> T offTheClock(Supplier<T> work) {
    stopClock();
    try {
      return work.get();
    } finally {
      startClock();
    }
  }

  private void runWatched(Runnable exchange) {
    Thread worker = Thread.currentThread();
    startClock();
    Future<?> checks =
        clock.scheduleWithFixedDelay(
            () -> interruptIfSlow(worker), CHECK_MILLIS, CHECK_MILLIS, MILLISECONDS);
    try {
      exchange.run();
    } finally {
      checks.cancel(false);
      stopClock();
    }
  }

  private synchronized void startClock() {
    checksWaited.put(Thread.currentThread(), 0);
  }

  private synchronized void stopClock() {
    checksWaited.remove(Thread.currentThread());
    // An interrupt that came just too late must not hit work that other clients share.
    Thread.interrupted();
  }

  @SuppressWarnings("Interruption") // Sent only while the worker waits for its client.
  private synchronized void interruptIfSlow(Thread worker) {
    Duration patience = pool.getQueue().isEmpty() ? PATIENCE : PATIENCE_WHEN_BUSY;
    Integer checks = checksWaited.computeIfPresent(worker, (thread, before) -> before + 1);
    if (checks != null && checks * CHECK_MILLIS > patience.toMillis()) {
      worker.interrupt();
    }
  }
}
