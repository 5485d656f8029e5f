// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/** Runs work on new threads. */
public final class Threads {
  /** Work that may fail. */
  public interface Work {
    void run() throws Exception;
  }

  private Threads() {}

  /** Runs {@code work} on each of {@code count} new platform threads, and waits for all. */
  public static void run(int count, Work work) throws InterruptedException, ExecutionException {
    run(Thread.ofPlatform().factory(), count, work);
  }

  public static void run(ThreadFactory factory, int count, Work work)
      throws InterruptedException, ExecutionException {
    Callable<Boolean> call =
        () -> {
          work.run();
          return true;
        };
    List<Thread> threads = new ArrayList<>();
    List<FutureTask<Boolean>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      tasks.add(new FutureTask<>(call));
      threads.add(factory.newThread(tasks.getLast()));
      threads.getLast().start();
    }
    for (int i = 0; i < count; i++) {
      threads.get(i).join();
      tasks.get(i).get();
    }
  }
}
