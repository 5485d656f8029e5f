// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Runs a program from the measured JVM. */
public final class Subprocess {
  private Subprocess() {}

  /** Waits for the command, and throws if it fails. */
  public static void run(String... command) {
    boolean _ = endsWithin(ChronoUnit.YEARS.getDuration(), command);
  }

  /** As {@link #run}, but stops the command and returns false once the time has passed. */
  public static boolean endsWithin(Duration time, String... command) {
    try {
      Process process = new ProcessBuilder(command).inheritIO().start();
      boolean ended =
          process
              .onExit()
              .thenApply(_ -> true)
              .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
              .join();
      if (!ended) {
        process.destroyForcibly().onExit().join();
      } else if (process.exitValue() != 0) {
        throw new IOException(String.join(" ", command) + " failed");
      }
      return ended;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
