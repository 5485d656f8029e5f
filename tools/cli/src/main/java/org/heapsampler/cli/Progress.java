// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.heapsampler.analysis.Units;

/** Shows how a recording is coming on: in place on a terminal, else in a line now and then. */
final class Progress {
  private static final long POLL_MILLIS = 500;
  private static final long MAX_MILLIS_BETWEEN_LINES = 10_000;

  @SuppressWarnings("SystemConsoleNull") // From Java 25 it is again null without a terminal.
  private final boolean terminal = System.console() != null;

  private final Console console;
  private final long totalMillis;

  /** What is done on the way. */
  interface Step {
    /** Does what is due, and returns a few words on the state of the recording. */
    String pass(long elapsedMillis) throws IOException;
  }

  Progress(Console console, Duration length) {
    this.console = console;
    this.totalMillis = length.toMillis();
  }

  /** Returns when the time is up or a signal comes, and throws as soon as the JVM is gone. */
  void show(Step step, Interruption interruption) throws IOException, InterruptedException {
    long betweenLines = Math.min(totalMillis / 10, MAX_MILLIS_BETWEEN_LINES);
    long start = System.nanoTime();
    long elapsed = 0;
    long lastLine = 0;
    step.pass(0);
    while (elapsed < totalMillis
        && !interruption.await(Math.min(POLL_MILLIS, totalMillis - elapsed))) {
      String status = step.pass(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
      elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      if (terminal) {
        console.passingNote(describe(status, elapsed));
      } else if (elapsed - lastLine >= betweenLines) {
        console.note(describe(status, elapsed));
        lastLine = elapsed;
      }
    }
    if (terminal) {
      console.passingNote("");
    }
  }

  private String describe(String status, long elapsedMillis) {
    return "%s of %s: %s"
        .formatted(
            Units.millis(Math.min(elapsedMillis, totalMillis)), Units.millis(totalMillis), status);
  }
}
