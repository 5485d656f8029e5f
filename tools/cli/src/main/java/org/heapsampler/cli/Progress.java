// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingStatus;

/** Shows how a recording is coming on: in place on a terminal, else in a line now and then. */
final class Progress {
  private static final long POLL_MILLIS = 500;
  private static final long MAX_MILLIS_BETWEEN_LINES = 10_000;

  @SuppressWarnings("SystemConsoleNull") // From Java 25 it is again null without a terminal.
  private final boolean terminal = System.console() != null;

  private final Console console;
  private final long totalMillis;

  Progress(Console console, Duration length) {
    this.console = console;
    this.totalMillis = length.toMillis();
  }

  /** Returns when the time is up or a signal comes, and throws as soon as the JVM is gone. */
  void show(Recording recording, Waypoints waypoints, Interruption interruption)
      throws IOException, InterruptedException {
    long betweenLines = Math.min(totalMillis / 10, MAX_MILLIS_BETWEEN_LINES);
    long start = System.nanoTime();
    long elapsed = 0;
    long lastLine = 0;
    waypoints.pass(0);
    while (elapsed < totalMillis
        && !interruption.await(Math.min(POLL_MILLIS, totalMillis - elapsed))) {
      waypoints.pass(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
      RecordingStatus status = recording.status();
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

  private String describe(RecordingStatus status, long elapsedMillis) {
    return "%s of %s: %s samples, %s not yet collected"
        .formatted(
            Units.millis(Math.min(elapsedMillis, totalMillis)),
            Units.millis(totalMillis),
            Units.count(status.samples()),
            Units.count(status.liveSamples()));
  }
}
