// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.function.Predicate;

/** Runs work on new threads, and finds those of the JVM. */
public final class Threads {
  /** Work that may fail. */
  public interface Work {
    void run() throws Exception;
  }

  private Threads() {}

  /** The folders in /proc of this process's threads. Linux keeps 15 characters of a name. */
  static List<Path> named(Predicate<String> name) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      for (Path thread : threads) {
        if (name.test(nameOf(thread))) {
          found.add(thread);
        }
      }
    }
    return found;
  }

  /** Empty if the thread has just ended. */
  private static String nameOf(Path thread) {
    try {
      return Files.readString(thread.resolve("comm")).strip();
    } catch (IOException _) {
      return "";
    }
  }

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
