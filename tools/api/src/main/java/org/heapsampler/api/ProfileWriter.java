// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.heapsampler.pprof.CodeLine;
import org.heapsampler.pprof.Gzip;
import org.heapsampler.pprof.PprofWriter;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;

/**
 * Writes a gzipped pprof profile one row at a time, for programs that merge or reshape profiles.
 * Not safe for use by several threads.
 */
public final class ProfileWriter implements AutoCloseable {
  private final OutputStream target;
  private final Schema schema;
  private final PprofWriter writer;
  private final List<Optional<SampleType>> heapTypes;
  private final Map<Frame, Integer> locations = new HashMap<>();

  /** Starts a heap profile that has these sample types, in this order. */
  public ProfileWriter(OutputStream target, List<SampleType> types, SampleType defaultType)
      throws IOException {
    this(target, SampleType.schemaOf(types, defaultType.id()));
  }

  /** Starts a profile of any kind. */
  public ProfileWriter(OutputStream target, Schema schema) throws IOException {
    this(schema, Gzip.compressing(target));
  }

  private ProfileWriter(Schema schema, OutputStream uncompressed) throws IOException {
    this.target = uncompressed;
    this.schema = schema;
    this.writer = new PprofWriter(uncompressed, schema);
    this.heapTypes = schema.names().stream().map(SampleType::withId).toList();
  }

  /**
   * Writes a profile as it is, uncompressed and without its earlier ones. The stream stays open.
   */
  static void writeMessage(Profile profile, OutputStream target) throws IOException {
    ProfileWriter message = new ProfileWriter(profile.schema(), target);
    message.describe(profile.rate(), profile.time(), profile.duration(), profile.comments());
    for (Row row : profile.rows()) {
      message.add(row.stack(), row.valuesFor(profile.schema()), row.labels());
    }
    message.writer.flush();
  }

  /**
   * Says what the profile covers. Call it once.
   *
   * @param rate the mean bytes between samples, or the period of another kind of profile
   * @param time when the profile was taken
   * @param duration the time it covers; zero for none
   * @param comments facts about the recording, each as {@code key: value}
   */
  public void describe(long rate, Instant time, Duration duration, List<String> comments)
      throws IOException {
    writer.describe(rate, time, duration, comments);
  }

  /**
   * Adds a row of any profile, with all its labels. Its values are matched to this profile's types
   * by name. A row of allocations gains the labels {@code bytes} and {@code rate} if it lacks them,
   * so that it keeps its {@linkplain Row#weight weight}.
   */
  public void add(Row row) throws IOException {
    add(row.stack(), row.valuesFor(schema), row.portableLabels());
  }

  /**
   * Adds a row without labels. The stack has its innermost frame first. Any type that is not a
   * {@link SampleType} gets 0.
   */
  public void add(List<Frame> stack, ToLongFunction<SampleType> values) throws IOException {
    long[] columns = new long[heapTypes.size()];
    for (int column = 0; column < columns.length; column++) {
      Optional<SampleType> type = heapTypes.get(column);
      columns[column] = type.isPresent() ? values.applyAsLong(type.get()) : 0;
    }
    add(stack, columns, List.of());
  }

  /**
   * Adds a row of any kind.
   *
   * @param stack innermost frame first
   * @param values one for each type of the schema, in its order
   * @throws IllegalArgumentException if there are more or fewer values
   */
  public void add(List<Frame> stack, long[] values, List<Label> labels) throws IOException {
    int[] locationIds = new int[stack.size()];
    int level = 0;
    for (Frame frame : stack) {
      locationIds[level++] = location(frame);
    }
    writer.addSample(locationIds, values, labels);
  }

  /** Ends the profile and closes the stream. */
  @Override
  public void close() throws IOException {
    try (target) {
      writer.flush();
    }
  }

  private int location(Frame frame) throws IOException {
    Integer id = locations.get(frame);
    if (id == null) {
      id =
          writer.addLocation(
              new CodeLine(
                  frame.method(), frame.systemName(), frame.file(), frame.line(), frame.address()));
      locations.put(frame, id);
    }
    return id;
  }
}
