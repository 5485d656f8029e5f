// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.LogManager;

/** The program that is profiled. It does as each line of its input says, until the input ends. */
public final class Application {
  static final String ANSWER = "answer: ";
  static final int ARRAY_BYTES = 1024;

  private static final int HEADER_BYTES = 16;
  private static final int BALLAST_BYTES = 32 << 10;
  private static final List<byte[]> KEPT = new ArrayList<>();
  private static final Queue<ByteBuffer> BUFFERS = new ConcurrentLinkedQueue<>();
  static volatile Object sink;

  public static final class OwnLogManager extends LogManager {}

  private Application() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.out.println(ANSWER + "ready");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(ANSWER + obey(line.split(" ", -1)));
    }
  }

  private static Object obey(String[] words) throws IOException, ReflectiveOperationException {
    switch (words[0]) {
      case "leak" -> leak(Integer.parseInt(words[1]));
      case "churn" -> churn(Integer.parseInt(words[1]));
      case "buffer" -> sink = ByteBuffer.allocateDirect(Integer.parseInt(words[1]));
      case "direct" -> keepDirect(Integer.parseInt(words[1]));
      case "drip" -> drip();
      case "directstacks" -> {
        for (int path = 0; path < Integer.parseInt(words[1]); path++) {
          branchToBuffer(path, 20);
        }
      }
      case "park" -> park(Integer.parseInt(words[1]));
      case "free" -> KEPT.clear();
      case "stacks" -> {
        for (int path = Integer.parseInt(words[1]); path < Integer.parseInt(words[2]); path++) {
          branch(path, 20);
        }
      }
      case "deep" -> descend(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "methods" -> ManyMethods.run(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "fill" -> fill(Long.parseLong(words[1]));
      case "threads" -> {
        return Thread.getAllStackTraces().size();
      }
      case "resource" -> {
        return ClassLoader.getSystemResource(words[1]) != null;
      }
      case "property" -> {
        return String.valueOf(System.getProperty(words[1]));
      }
      case "logmanager" -> {
        return LogManager.getLogManager().getClass().getSimpleName();
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "done";
  }

  private static void leak(int arrays) {
    for (int i = 0; i < arrays; i++) {
      KEPT.add(new byte[ARRAY_BYTES - HEADER_BYTES]);
    }
  }

  private static void churn(int arrays) {
    for (int i = 0; i < arrays; i++) {
      sink = new byte[ARRAY_BYTES - HEADER_BYTES];
    }
  }

  private static void keepDirect(int buffers) {
    for (int i = 0; i < buffers; i++) {
      BUFFERS.add(ByteBuffer.allocateDirect(ARRAY_BYTES));
    }
  }

  /** Starts a thread that leaks direct buffers until the JVM ends. */
  private static void drip() {
    Thread thread = new Thread(Application::keepDirectForEver, "drip");
    thread.setDaemon(true);
    thread.start();
  }

  private static void keepDirectForEver() {
    while (true) {
      BUFFERS.add(ByteBuffer.allocateDirect(BALLAST_BYTES));
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** Starts threads of one kind, and returns once each holds an array. */
  private static void park(int threads) {
    Phaser started = new Phaser(threads + 1);
    for (int i = 0; i < threads; i++) {
      Thread thread = new Thread(() -> hold(started), "parked-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    started.arriveAndAwaitAdvance();
  }

  private static void hold(Phaser started) {
    byte[] array = new byte[BALLAST_BYTES];
    started.arrive();
    new Semaphore(0).acquireUninterruptibly();
    sink = array;
  }

  /** Keeps arrays until no more than so many bytes of the heap are free. */
  private static void fill(long leftFree) {
    Runtime runtime = Runtime.getRuntime();
    System.gc();
    long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    for (; free > leftFree; free -= BALLAST_BYTES) {
      KEPT.add(new byte[BALLAST_BYTES - HEADER_BYTES]);
    }
  }

  /** Allocates under so many stacks, which share their outermost frames. */
  private static void descend(int stacks, int frames) {
    if (frames > 0) {
      descend(stacks, frames - 1);
    } else {
      for (int path = 0; path < stacks; path++) {
        branch(path, 20);
      }
    }
  }

  /** Allocates under a stack that spells out the bits of {@code path}. */
  @SuppressWarnings("DuplicateBranches") // The two calls differ in their line.
  private static void branch(int path, int bits) {
    if (bits == 0) {
      sink = new long[ARRAY_BYTES];
    } else if (path % 2 == 0) {
      branch(path / 2, bits - 1);
    } else {
      branch(path / 2, bits - 1);
    }
  }

  /** As {@link #branch}, for a direct buffer that is garbage at once. */
  @SuppressWarnings("DuplicateBranches")
  private static void branchToBuffer(int path, int bits) {
    if (bits == 0) {
      sink = ByteBuffer.allocateDirect(ARRAY_BYTES);
    } else if (path % 2 == 0) {
      branchToBuffer(path / 2, bits - 1);
    } else {
      branchToBuffer(path / 2, bits - 1);
    }
  }
}
