// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Allocate;
import java.io.IOException;

/** The program that the tests profile from outside. Uses java.base alone. */
public final class App {
  static final int COUNT = 100;

  /** So far above the tests' rate of 1k that every array is sampled, with weight 1. */
  static final int KEPT_SIZE = 32 * 1024;

  static final int GARBAGE_SIZE = 128 * 1024;
  static final long KEPT_BYTES = (long) COUNT * KEPT_SIZE;
  static final int EXIT_STATUS = 7;

  static Object kept;

  private App() {}

  public static void main(String[] args) throws IOException {
    kept = Allocate.arrays(COUNT, KEPT_SIZE);
    Allocate.garbage(COUNT, GARBAGE_SIZE);
    System.out.println("ready");
    switch (args.length == 0 ? "return" : args[0]) {
      case "return" -> {}
      case "exit" -> System.exit(EXIT_STATUS);
      case "halt" -> Runtime.getRuntime().halt(EXIT_STATUS);
      case "throw" -> throw new IllegalStateException("uncaught");
      case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(App::shutdownHook));
      case "serve" -> serve();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void shutdownHook() {
    Allocate.garbage(1, KEPT_SIZE);
  }

  /** Replaces the kept arrays for each byte of input, until the input ends. */
  private static void serve() throws IOException {
    while (System.in.read() >= 0) {
      kept = Allocate.arrays(COUNT, KEPT_SIZE);
      System.out.println("replaced");
    }
  }
}
