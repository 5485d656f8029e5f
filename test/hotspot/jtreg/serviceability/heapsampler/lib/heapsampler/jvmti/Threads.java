// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Runs work on new threads, waits for them, and passes on the first failure. */
public final class Threads {
  private static final ReadWriteLock CREATION = new ReentrantReadWriteLock();

  private Threads() {}

  /** Runs the work at a time when no {@code Thread} of this class's making is half constructed. */
  public static void betweenCreations(Runnable work) {
    CREATION.writeLock().lock();
    try {
      work.run();
    } finally {
      CREATION.writeLock().unlock();
    }
  }

  private static Thread create(Thread.Builder builder, Runnable task) {
    CREATION.readLock().lock();
    try {
      return builder.unstarted(task);
    } finally {
      CREATION.readLock().unlock();
    }
  }

  public static void platform(int count, Runnable work) {
    run(Thread.ofPlatform(), count, work);
  }

  public static void virtual(int count, Runnable work) {
    run(Thread.ofVirtual(), count, work);
  }

  public static void run(Thread.Builder builder, int count, Runnable work) {
    runAll(builder, Collections.nCopies(count, work));
  }

  public static void runAll(Thread.Builder builder, List<Runnable> tasks) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    builder.uncaughtExceptionHandler((thread, e) -> failure.compareAndSet(null, e));
    List<Thread> threads = new ArrayList<>();
    for (Runnable task : tasks) {
      threads.add(create(builder, task));
      threads.getLast().start();
    }
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    if (failure.get() != null) {
      throw new AssertionError("a thread failed", failure.get());
    }
  }

  /** Runs the work while other threads repeat their steps, each at least once. */
  public static void amid(List<Runnable> steps, Runnable work) {
    AtomicBoolean done = new AtomicBoolean();
    List<Runnable> tasks = new ArrayList<>();
    for (Runnable step : steps) {
      tasks.add(
          () -> {
            try {
              do {
                step.run();
              } while (!done.get());
            } finally {
              done.set(true);
            }
          });
    }
    tasks.add(
        () -> {
          try {
            work.run();
          } finally {
            done.set(true);
          }
        });
    runAll(Thread.ofPlatform(), tasks);
  }
}
