// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;
import one.profiler.AsyncProfiler;

/**
 * async-profiler's {@code nativemem}, with no native frames. It logs frees only to a JFR file, and
 * leaves it to the reader to match them with the samples.
 *
 * <p>Its hooks stay in the process after the stop, so it needs a JVM that no other profiler uses.
 */
final class NativememSession implements NativeSession {
  private static final Path FILE = Path.of("nativemem.jfr");
  private static final int RATE = SamplerSession.DEFAULT_RATE;
  private static final String MALLOC = "profiler.Malloc";
  private static final String FREE = "profiler.Free";

  private final AsyncProfiler profiler = AsyncProfiler.getInstance();

  NativememSession() throws IOException {
    profiler.execute(
        "start,nativemem=%d,cstack=no,jstackdepth=%d,jfr,file=%s"
            .formatted(RATE, Profiler.FRAME_LIMIT, FILE));
  }

  @Override
  public long samples() {
    return profiler.getSamples();
  }

  @Override
  public long finish() throws IOException {
    profiler.stop();
    return Files.size(FILE);
  }

  /** Replays the log in order of time, as {@code jfrconv --leak} does, and leaves out no tail. */
  @Override
  public List<Live> live() throws IOException {
    List<RecordedEvent> events = new ArrayList<>(RecordingFile.readAllEvents(FILE));
    events.sort(Comparator.comparing(RecordedEvent::getStartTime));
    Map<Long, RecordedEvent> live = new HashMap<>();
    for (RecordedEvent event : events) {
      switch (event.getEventType().getName()) {
        case MALLOC -> live.put(event.getLong("address"), event);
        case FREE -> live.remove(event.getLong("address"));
        default -> {}
      }
    }
    return live.values().stream().map(NativememSession::weighted).toList();
  }

  /**
   * The log has only the sampled blocks' own sizes. A sample is taken whenever a count of bytes
   * passes a multiple of the rate, so a smaller block stands for the rate.
   */
  private static Live weighted(RecordedEvent sample) {
    RecordedStackTrace stack = sample.getStackTrace();
    List<RecordedFrame> frames = stack == null ? List.of() : stack.getFrames();
    return new Live(
        frames.stream()
            .map(RecordedFrame::getMethod)
            .map(method -> method.getType().getName() + "." + method.getName())
            .toList(),
        (double) Math.max(sample.getLong("size"), RATE));
  }

  @Override
  public void close() throws IOException {
    Files.delete(FILE);
  }
}
