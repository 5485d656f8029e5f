// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileWriter;
import org.heapsampler.api.SampleType;

/**
 * A profile in the shape of Go's: four values and one row for each stack.
 *
 * <p>It has no labels, because Pyroscope makes a series of each string label, and Alloy would take
 * a row whose mean size has changed for a new one. Unless it is a difference it has no duration,
 * because that is how Parca recognises one.
 */
final class Scrape {
  record Line(Stack stack, Counts counts) {}

  /** What a later scrape needs of this one to give the difference. */
  record Baseline(String recordingId, Instant time, Map<Long, Counts> counts) {}

  private final Profile header;
  private final String recordingId;
  private final Map<Long, Line> lines = new LinkedHashMap<>();
  private Duration duration = Duration.ZERO;
  private boolean cut;

  /** Starts an empty scrape with the rate, time and comments of a profile. */
  Scrape(Profile header) {
    this.header = header;
    this.recordingId = header.recordingId().orElse("");
  }

  void add(Stack stack, Counts counts) {
    if (!counts.isZero()) {
      lines.merge(
          stack.key(),
          new Line(stack, counts),
          (known, more) -> new Line(known.stack(), known.counts().plus(more.counts())));
    }
  }

  void addFolded(Stack row, Counts counts) {
    cut = true;
    add(row, counts);
  }

  /** Returns a copy. */
  List<Line> lines() {
    return List.copyOf(lines.values());
  }

  Baseline baseline() {
    Map<Long, Counts> counts = new HashMap<>();
    lines.forEach((key, line) -> counts.put(key, line.counts()));
    return new Baseline(recordingId, header.time(), counts);
  }

  /** Returns this less the baseline. As in Go, {@code inuse_*} may be negative. */
  Scrape since(Baseline baseline) {
    if (!baseline.recordingId().equals(recordingId)) {
      throw new Refusal(409, "The recording was restarted while this request waited.");
    }
    Scrape difference = new Scrape(header);
    difference.duration = Duration.between(baseline.time(), header.time());
    difference.cut = cut;
    Map<Long, Counts> before = new HashMap<>(baseline.counts());
    for (Line line : lines.values()) {
      Counts old = before.remove(line.stack().key());
      difference.add(line.stack(), old == null ? line.counts() : line.counts().minus(old));
    }
    // Only a cut profile loses rows: those that were shown for their live bytes alone.
    before.values().forEach(gone -> difference.add(Stack.FOLDED, Counts.ZERO.minus(gone)));
    return difference;
  }

  byte[] encode(SampleType defaultType) throws IOException {
    List<String> comments = new ArrayList<>(header.comments());
    if (cut) {
      comments.add("scrape: small stacks are folded to fit; all are in /heap.pb.gz");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ProfileWriter writer = new ProfileWriter(bytes, Counts.TYPES, defaultType)) {
      writer.describe(header.rate(), header.time(), duration, comments);
      IdentityHashMap<Frame, Frame> moved = new IdentityHashMap<>();
      for (Line line : lines.values()) {
        if (!line.counts().isZero()) {
          List<Frame> stack = new ArrayList<>(line.stack().frames());
          stack.replaceAll(frame -> moved.computeIfAbsent(frame, this::movedForThisRecording));
          writer.add(stack, line.counts()::value);
        }
      }
    }
    return bytes.toByteArray();
  }

  /**
   * Gives each recording addresses of its own. After a restart, of the recording or of the JVM,
   * Alloy then sees new stacks instead of old ones whose counts have fallen.
   */
  private Frame movedForThisRecording(Frame frame) {
    long address = frame.address() ^ Integer.toUnsignedLong(recordingId.hashCode());
    return new Frame(frame.method(), frame.systemName(), frame.file(), frame.line(), address);
  }
}
