// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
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
  /** Enough samples to meet the usual methods, and few enough to be quick. */
  private static final int SPARSER_WHILE_SETTLING = 8;

  private final int rate;
  private final Recording recording = new Recording();
  private final Map<String, Long> bytesByClass = new HashMap<>();
  private long samples = -1;

  JfrSession(int rate, int frameLimit) {
    this.rate = rate;
    recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
    recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
    recording.start();
    callJvm("setStackDepth", frameLimit);
    Tlabs.refillEvery(rate);
  }

  /**
   * JFR queues a method that an earlier chunk used again for every frame, until a flush has written
   * it. That would double the cost in recordings as short as these, and not in a long one.
   */
  @Override
  public void settle(Threads.Work work) throws Exception {
    Tlabs.refillEvery(rate * SPARSER_WHILE_SETTLING);
    work.run();
    callJvm("flush");
    Tlabs.refillEvery(rate);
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
    long truncated = 0;
    try (RecordingFile events = new RecordingFile(file)) {
      for (samples = 0; events.hasMoreEvents(); samples++) {
        RecordedEvent event = events.readEvent();
        truncated += event.getStackTrace() != null && event.getStackTrace().isTruncated() ? 1 : 0;
        bytesByClass.merge(
            event.getClass("objectClass").getName(),
            event.getLong(event.hasField("tlabSize") ? "tlabSize" : "allocationSize"),
            Long::sum);
      }
    }
    Files.delete(file);
    // JFR's own start and stop give a few deep stacks.
    if (truncated > samples / 20 + 100) {
      throw new IllegalStateException("JFR cut " + truncated + " stacks of " + samples);
    }
  }

  /** JFR has no public way to flush, or to change its limit once it runs. */
  private static void callJvm(String method, Object... ints) {
    try {
      Class<?>[] types = Collections.nCopies(ints.length, int.class).toArray(new Class<?>[0]);
      Class.forName("jdk.jfr.internal.JVM").getMethod(method, types).invoke(null, ints);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JDK's JFR has no usable " + method, e);
    }
  }

  @Override
  public void close() {
    recording.close();
  }
}
