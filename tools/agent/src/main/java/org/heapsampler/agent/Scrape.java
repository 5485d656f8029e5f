// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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

  /**
   * What a later scrape needs of this one to give the difference.
   *
   * @param elapsed since the recording's start. Unlike the time of day, it never jumps.
   * @param rows of each in turn, the stack's key and the four counts. They are held for minutes,
   *     and as objects would take three times the heap.
   */
  record Baseline(String recordingId, Duration elapsed, LongBuffer rows) {}

  private final Profile header;
  private final DiskTables tables;
  private final String recordingId;
  private final Map<Long, Line> lines = new LinkedHashMap<>();
  private Duration duration = Duration.ZERO;
  private boolean cut;

  /** Starts an empty scrape with the rate, time and comments of a profile. */
  Scrape(Profile header, DiskTables tables) {
    this.header = header;
    this.tables = tables;
    this.recordingId = header.recordingId().orElse("");
  }

  /** Returns the tables that the stacks refer to. */
  DiskTables tables() {
    return tables;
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
    LongBuffer rows = LongBuffer.allocate(lines.size() * (1 + Counts.TYPES.size()));
    for (Line line : lines.values()) {
      rows.put(line.stack().key());
      Counts.TYPES.forEach(type -> rows.put(line.counts().value(type)));
    }
    return new Baseline(recordingId, header.duration(), rows.flip());
  }

  /** Makes this the change since the baseline. As in Go, {@code inuse_*} may be negative. */
  Scrape subtract(Baseline baseline) throws IOException {
    if (!baseline.recordingId().equals(recordingId)) {
      throw new Refusal(409, "The recording was restarted while this request waited.");
    }
    duration = header.duration().minus(baseline.elapsed());
    for (LongBuffer rows = baseline.rows().duplicate(); rows.hasRemaining(); ) {
      Line line = lines.get(rows.get());
      Counts old = new Counts(rows.get(), rows.get(), rows.get(), rows.get());
      // Only a cut profile loses rows: those that were shown for their live bytes alone.
      add(line == null ? Stack.rest(tables) : line.stack(), Counts.ZERO.minus(old));
    }
    return this;
  }

  /** Writes a gzipped pprof profile, and closes the stream. */
  void encode(SampleType defaultType, OutputStream out) throws IOException {
    List<String> comments = new ArrayList<>(header.comments());
    if (cut) {
      comments.add("scrape: small stacks are folded to fit; all are in /heap.pb.gz");
    }
    try (ProfileWriter writer = new ProfileWriter(out, Counts.TYPES, defaultType)) {
      writer.describe(header.rate(), header.time(), duration, comments);
      ServedFrames frames = new ServedFrames();
      for (Line line : lines.values()) {
        if (!line.counts().isZero()) {
          writer.add(frames.of(line.stack()), line.counts()::value);
        }
      }
    }
  }

  /** Brings each frame and each name to the heap once, just as the {@link Budget} counted them. */
  private final class ServedFrames {
    private final Map<Integer, Frame> frames = new HashMap<>();
    private final Map<String, String> names = new HashMap<>();

    List<Frame> of(Stack stack) throws IOException {
      List<Frame> served = new ArrayList<>(stack.depth());
      for (int location : stack.locations()) {
        Frame frame = frames.get(location);
        if (frame == null) {
          frame = movedForThisRecording(tables.frame(location));
          frames.put(location, frame);
        }
        served.add(frame);
      }
      return served;
    }

    /**
     * Gives each recording addresses of its own. After a restart, of the recording or of the JVM,
     * Alloy then sees new stacks instead of old ones whose counts have fallen.
     */
    private Frame movedForThisRecording(Frame frame) {
      long address = frame.address() ^ Integer.toUnsignedLong(recordingId.hashCode());
      return new Frame(
          once(frame.method()),
          once(frame.systemName()),
          once(frame.file()),
          frame.line(),
          address);
    }

    private String once(String name) {
      return names.computeIfAbsent(name, Function.identity());
    }
  }
}
