// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Runs costly jobs one at a time, and in the long run for at most a quarter of the time. Clients
 * that wait for the same answer share one job. They join only a job that has not begun, so no
 * answer is older than its request.
 */
final class SharedWork {
  private static final int CLOCK_TIME_PER_WORK_TIME = 4;

  interface Job<T> {
    T run() throws IOException;
  }

  private final Lock turn = new ReentrantLock(true);
  private final Allowance allowance = new Allowance(Duration.ofSeconds(20));
  private final Map<Object, Waiting> waiting = new ConcurrentHashMap<>();

  private static final class Waiting {
    final CompletableFuture<Response> answer = new CompletableFuture<>();

    /** The clients beside the one that runs the job. They join only while this is in the map. */
    int others;

    Waiting joined() {
      others++;
      return this;
    }
  }

  /** Runs a job in its turn. */
  <T> T run(Job<T> job) {
    turn.lock();
    try {
      sleep(allowance.delay());
      long start = System.nanoTime();
      try {
        return job.run();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        allowance.spend(Duration.ofNanos((System.nanoTime() - start) * CLOCK_TIME_PER_WORK_TIME));
      }
    } finally {
      turn.unlock();
    }
  }

  /** Runs a job in its turn, unless one with an equal key already waits for its own. */
  Response share(Object key, Job<Response> job) {
    Waiting mine = new Waiting();
    Waiting first = waiting.merge(key, mine, (earlier, unused) -> earlier.joined());
    if (!first.equals(mine)) {
      try {
        return first.answer.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
    try {
      mine.answer.complete(
          run(
              () -> {
                waiting.remove(key);
                Response response = job.run();
                response.body().shareWith(mine.others);
                return response;
              }));
      return mine.answer.join();
    } catch (RuntimeException | Error e) {
      waiting.remove(key, mine);
      mine.answer.completeExceptionally(e);
      throw e;
    }
  }

  static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Refusal(503, "The agent's thread was interrupted.");
    }
  }
}
