// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;

/**
 * The recordings of one {@code record} that take samples: of the heap, of native memory, or both.
 */
final class Samplings implements AutoCloseable {
  private record Running(Recording recording, Waypoints waypoints) {}

  private final Map<Event, Running> running = new EnumMap<>(Event.class);

  /** With a duration, the JVM stops sampling by itself even if this process is killed outright. */
  void start(HeapSampler sampler, Event kind, SamplingOptions sampling, Duration length) {
    String name = "record-" + ProcessHandle.current().pid() + "-" + System.currentTimeMillis();
    Recording recording =
        sampler.start(
            RecordingOptions.defaults()
                .event(kind)
                .name(kind == Event.HEAP ? name : name + "-" + kind)
                .rate(sampling.rate)
                .threads(sampling.threads)
                .duration(length));
    running.put(kind, new Running(recording, new Waypoints(recording, kind, length)));
  }

  /** Takes the waypoints that are due, and returns a few words on the samples. */
  String pass(long elapsedMillis) throws IOException {
    List<String> words = new ArrayList<>();
    for (Map.Entry<Event, Running> each : running.entrySet()) {
      each.getValue().waypoints.pass(elapsedMillis);
      RecordingStatus status = each.getValue().recording.status();
      words.add(
          (each.getKey() == Event.HEAP
                  ? "%s samples, %s not yet collected"
                  : "%s native samples, %s not yet freed")
              .formatted(Units.count(status.samples()), Units.count(status.liveSamples())));
    }
    return String.join("; ", words);
  }

  void stop() {
    running.values().forEach(each -> each.recording.stop());
  }

  /** Returns the content of the file for one kind that was started. */
  byte[] dump(Event kind, DumpOptions options) throws IOException {
    Running ofKind = Objects.requireNonNull(running.get(kind));
    return ofKind.waypoints.leadingTo(ofKind.recording.dump(options));
  }

  /** Returns what is known of native memory without asking the JVM, which may have died of it. */
  Optional<byte[]> nativeSoFar() throws IOException {
    Running ofNative = running.get(Event.NATIVE);
    return ofNative == null ? Optional.empty() : ofNative.waypoints.soFar();
  }

  @Override
  public void close() {
    running.values().forEach(each -> each.recording.close());
  }
}
