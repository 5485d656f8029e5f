// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Allocate;
import heapsampler.Loader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;

/** Runs out of memory in the way that its argument names, and survives that if the JVM lets it. */
public final class Exhaust {
  static final int LEAK_SIZE = 32 * 1024;
  static final int HUGE_SIZE = 1 << 30;
  static final int THREADS = 8;

  static final List<Object> leak = new ArrayList<>(10_000);

  static Object chain;

  private Exhaust() {}

  public static void main(String[] args) throws InterruptedException, IOException {
    switch (args[0]) {
      case "threads" -> leakInManyThreads();
      case "twice" -> {
        survive(Exhaust::first);
        survive(Exhaust::second);
      }
      case "length" -> survive(() -> Allocate.sink = new byte[Integer.MAX_VALUE]);
      case "classes" -> survive(Exhaust::leakClasses);
      case "stay" -> stayFull();
      default -> throw new IllegalArgumentException(args[0]);
    }
    leak.clear();
    System.out.println("survived");
  }

  private static void leakClasses() {
    while (true) {
      leak.add(Loader.copyOf(Exhaust.class));
    }
  }

  /** Fills the heap to the last few bytes, and keeps it so until the process is killed. */
  private static void stayFull() throws IOException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    byte[] full = "full\n".getBytes(StandardCharsets.UTF_8);
    // These link their calls, for which there will be no room.
    out.write(("until an " + OutOfMemoryError.class + "\n").getBytes(StandardCharsets.UTF_8));
    LockSupport.parkNanos(1);
    for (int size = LEAK_SIZE; size > 0; size /= 32) {
      try {
        while (true) {
          chain = new Object[] {chain, new byte[size]};
        }
      } catch (OutOfMemoryError expected) {
        // Smaller ones may still fit.
      }
    }
    out.write(full);
    while (true) {
      LockSupport.parkNanos(Long.MAX_VALUE);
    }
  }

  private static void first() {
    Allocate.garbage(1, HUGE_SIZE);
  }

  private static void second() {
    Allocate.garbage(1, HUGE_SIZE);
  }

  private static void survive(Runnable work) {
    try {
      work.run();
    } catch (OutOfMemoryError expected) {
      return;
    }
    throw new AssertionError("the memory sufficed");
  }

  private static void leakInManyThreads() throws InterruptedException {
    Phaser start = new Phaser(THREADS + 1);
    Thread[] threads = new Thread[THREADS];
    for (int i = 0; i < THREADS; i++) {
      threads[i] = new Thread(() -> survive(() -> leakForever(start)), "leaker-" + i);
      threads[i].start();
    }
    // Linking allocates, and only a leaker's array may be the first to find the heap full.
    Allocate.garbage(0, LEAK_SIZE);
    threads[0].join(1);
    start.arrive();
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void leakForever(Phaser start) {
    start.arriveAndAwaitAdvance();
    while (true) {
      byte[] array = Allocate.array(LEAK_SIZE);
      synchronized (leak) {
        leak.add(array);
      }
    }
  }
}
