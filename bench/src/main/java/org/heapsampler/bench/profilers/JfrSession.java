// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.heapsampler.bench.probe.Threads;
import org.heapsampler.bench.probe.Tlabs;

/**
 * JFR with its two allocation events and nothing else. JFR samples when a thread takes a new TLAB,
 * so the rate is set through the TLAB's size, and only while it records: the extra refills are part
 * of its cost. It follows no object, which makes it cheaper.
 */
final class JfrSession implements Session {
  private final Recording recording = new Recording();
  private final Map<String, Long> bytesByClass = new HashMap<>();
  private long samples = -1;

  JfrSession(int rate) {
    recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
    recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
    recording.start();
    Tlabs.refillEvery(rate);
  }

  /**
   * JFR queues a method that an earlier chunk used again for every frame, until a flush has written
   * it. That would double the cost in recordings as short as these, and not in a long one.
   */
  @Override
  public void settle(Threads.Work work) throws Exception {
    work.run();
    Class.forName("jdk.jfr.internal.JVM").getMethod("flush").invoke(null);
  }

  @Override
  public void stop() {
    Tlabs.restore();
    recording.stop();
  }

  @Override
  public long samples() throws IOException {
    readOnce();
    return samples;
  }

  /** As JDK Mission Control estimates it: an event stands for its whole TLAB, or for its object. */
  @Override
  public double bytes(ArrayKind kind) throws IOException {
    readOnce();
    return (double) bytesByClass.getOrDefault(kind.element().arrayType().getName(), 0L);
  }

  @Override
  public double liveBytes(ArrayKind kind) {
    return Double.NaN;
  }

  private void readOnce() throws IOException {
    if (samples >= 0) {
      return;
    }
    Path file = Files.createTempFile("allocations", ".jfr");
    recording.dump(file);
    try (RecordingFile events = new RecordingFile(file)) {
      for (samples = 0; events.hasMoreEvents(); samples++) {
        RecordedEvent event = events.readEvent();
        bytesByClass.merge(
            event.getClass("objectClass").getName(),
            event.getLong(event.hasField("tlabSize") ? "tlabSize" : "allocationSize"),
            Long::sum);
      }
    }
    Files.delete(file);
  }

  @Override
  public void close() {
    recording.close();
  }
}
