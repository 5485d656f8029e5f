// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Check;
import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/** Reads what another profiler wrote in JFR's format. */
final class FlightFile {
  private FlightFile() {}

  /** Checks that an event of the type has a trail on its stack. */
  static void checkHasTrail(Path file, String type) throws IOException {
    boolean found =
        RecordingFile.readAllEvents(file).stream()
            .filter(
                event ->
                    event.getEventType().getName().equals(type) && event.getStackTrace() != null)
            .flatMap(event -> event.getStackTrace().getFrames().stream())
            .anyMatch(frame -> frame.getMethod().getName().equals("fork"));
    Check.that(found, "no " + type + " on a trail");
  }
}
