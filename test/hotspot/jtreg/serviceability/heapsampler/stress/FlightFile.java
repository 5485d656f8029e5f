// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/** Reads what another profiler wrote in JFR's format. */
final class FlightFile {
  private FlightFile() {}

  /** Whether an event of the type has a trail on its stack. */
  static boolean hasTrail(Path file, String type) {
    try {
      return RecordingFile.readAllEvents(file).stream()
          .filter(
              event -> event.getEventType().getName().equals(type) && event.getStackTrace() != null)
          .flatMap(event -> event.getStackTrace().getFrames().stream())
          .anyMatch(frame -> frame.getMethod().getName().equals("fork"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
