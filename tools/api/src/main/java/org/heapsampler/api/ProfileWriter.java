// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.heapsampler.pprof.Pprof;

/**
 * Writes a gzipped pprof heap profile one row at a time, for programs that merge or reshape
 * profiles. Not safe for use by several threads.
 */
public final class ProfileWriter implements AutoCloseable {
  private static final int BUFFER_BYTES = 16 * 1024;
  private static final long MAPPING_ID = 1;

  private final GZIPOutputStream gzip;
  private final CodedOutputStream out;
  private final List<SampleType> types;

  // Ids count from 1 in the order of writing, as Parca demands.
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<List<String>, Integer> functions = new HashMap<>();
  private final Map<Frame, Integer> locations = new HashMap<>();

  /** Starts a profile that has these sample types, in this order. */
  public ProfileWriter(OutputStream target, List<SampleType> types, SampleType defaultType)
      throws IOException {
    this.gzip =
        new GZIPOutputStream(target, BUFFER_BYTES) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        };
    this.out = CodedOutputStream.newInstance(gzip, BUFFER_BYTES);
    this.types = List.copyOf(types);
    string("");
    for (SampleType type : types) {
      out.writeMessage(
          Pprof.Profile.SAMPLE_TYPE_FIELD_NUMBER,
          valueType(type.id(), type.countsBytes() ? "bytes" : "count"));
    }
    out.writeInt64(Pprof.Profile.DEFAULT_SAMPLE_TYPE_FIELD_NUMBER, string(defaultType.id()));
    // The flags tell readers that there is no binary to look for.
    out.writeMessage(
        Pprof.Profile.MAPPING_FIELD_NUMBER,
        Pprof.Mapping.newBuilder()
            .setId(MAPPING_ID)
            .setMemoryLimit(-1)
            .setFilename(string("java"))
            .setHasFunctions(true)
            .setHasFilenames(true)
            .setHasLineNumbers(true)
            .setHasInlineFrames(true)
            .build());
  }

  /**
   * Says what the profile covers. Call it once.
   *
   * @param rate the mean bytes between samples
   * @param time when the profile was taken
   * @param duration the time it covers; zero for none
   * @param comments facts about the recording, each as {@code key: value}
   */
  public void describe(long rate, Instant time, Duration duration, List<String> comments)
      throws IOException {
    out.writeMessage(Pprof.Profile.PERIOD_TYPE_FIELD_NUMBER, valueType("space", "bytes"));
    out.writeInt64(Pprof.Profile.PERIOD_FIELD_NUMBER, rate);
    out.writeInt64(
        Pprof.Profile.TIME_NANOS_FIELD_NUMBER, Duration.between(Instant.EPOCH, time).toNanos());
    if (!duration.isZero()) {
      out.writeInt64(Pprof.Profile.DURATION_NANOS_FIELD_NUMBER, duration.toNanos());
    }
    for (String comment : comments) {
      out.writeInt64(Pprof.Profile.COMMENT_FIELD_NUMBER, string(comment));
    }
  }

  /** Adds a row of any profile, with its labels. */
  public void add(Row row) throws IOException {
    Pprof.Sample.Builder sample = sample(row.stack(), row::value);
    if (row.className().isPresent()) {
      sample.addLabel(label("class", row.className().get()));
    }
    sample.addLabel(label("bytes", row.objectBytes(), "bytes"));
    sample.addLabel(label("rate", row.rate(), "bytes"));
    if (row.ageMillis().isPresent()) {
      sample.addLabel(label("age", row.ageMillis().getAsLong(), "milliseconds"));
    }
    if (row.thread().isPresent()) {
      sample.addLabel(label("thread", row.thread().get()));
    }
    if (row.threadId().isPresent()) {
      sample.addLabel(label("thread_id", row.threadId().getAsLong(), "id"));
    }
    if (row.path().isPresent()) {
      sample.addLabel(label("path", row.path().get()));
    }
    if (row.pathObjects().isPresent()) {
      sample.addLabel(label("path_objects", row.pathObjects().get()));
    }
    out.writeMessage(Pprof.Profile.SAMPLE_FIELD_NUMBER, sample.build());
  }

  /** Adds a row without labels. The stack has its innermost frame first. */
  public void add(List<Frame> stack, ToLongFunction<SampleType> values) throws IOException {
    out.writeMessage(Pprof.Profile.SAMPLE_FIELD_NUMBER, sample(stack, values).build());
  }

  /** Ends the profile and closes the stream. */
  @Override
  public void close() throws IOException {
    try (gzip) {
      out.flush();
    }
  }

  private Pprof.Sample.Builder sample(List<Frame> stack, ToLongFunction<SampleType> values)
      throws IOException {
    Pprof.Sample.Builder sample = Pprof.Sample.newBuilder();
    for (Frame frame : stack) {
      sample.addLocationId(location(frame));
    }
    for (SampleType type : types) {
      sample.addValue(values.applyAsLong(type));
    }
    return sample;
  }

  private int location(Frame frame) throws IOException {
    Integer known = locations.get(frame);
    if (known != null) {
      return known;
    }
    int id = locations.size() + 1;
    locations.put(frame, id);
    out.writeMessage(
        Pprof.Profile.LOCATION_FIELD_NUMBER,
        Pprof.Location.newBuilder()
            .setId(id)
            .setMappingId(MAPPING_ID)
            .setAddress(frame.address())
            .addLine(Pprof.Line.newBuilder().setFunctionId(function(frame)).setLine(frame.line()))
            .build());
    return id;
  }

  private int function(Frame frame) throws IOException {
    int id = functions.size() + 1;
    Integer known =
        functions.putIfAbsent(List.of(frame.method(), frame.systemName(), frame.file()), id);
    if (known != null) {
      return known;
    }
    out.writeMessage(
        Pprof.Profile.FUNCTION_FIELD_NUMBER,
        Pprof.Function.newBuilder()
            .setId(id)
            .setName(string(frame.method()))
            .setSystemName(string(frame.systemName()))
            .setFilename(string(frame.file()))
            .build());
    return id;
  }

  private int string(String text) throws IOException {
    int index = strings.size();
    Integer known = strings.putIfAbsent(text, index);
    if (known != null) {
      return known;
    }
    out.writeString(Pprof.Profile.STRING_TABLE_FIELD_NUMBER, text);
    return index;
  }

  private Pprof.ValueType valueType(String type, String unit) throws IOException {
    return Pprof.ValueType.newBuilder().setType(string(type)).setUnit(string(unit)).build();
  }

  private Pprof.Label label(String key, String text) throws IOException {
    return Pprof.Label.newBuilder().setKey(string(key)).setStr(string(text)).build();
  }

  private Pprof.Label label(String key, long number, String unit) throws IOException {
    return Pprof.Label.newBuilder()
        .setKey(string(key))
        .setNum(number)
        .setNumUnit(string(unit))
        .build();
  }
}
