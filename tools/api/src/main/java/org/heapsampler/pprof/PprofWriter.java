// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import com.google.protobuf.CodedOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;

/**
 * Writes an uncompressed pprof message one field at a time. Its ids count from 1 in the order of
 * writing, as Parca demands.
 */
public final class PprofWriter implements Flushable {
  /** The field for earlier profiles is far from the numbers that pprof may come to use. */
  static final int EARLIER_FIELD_NUMBER = 1000;

  private static final int BUFFER_BYTES = 16 * 1024;
  private static final long MAPPING_ID = 1;

  private final CodedOutputStream out;
  private final Schema schema;
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<List<String>, Integer> functions = new HashMap<>();
  private int stringCount;
  private int locationCount;

  /** The index of a second empty string, once a label has needed it. */
  private int emptyText;

  /** Starts a message. The stream stays the caller's to close, after {@link #flush}. */
  public PprofWriter(OutputStream target, Schema schema) throws IOException {
    this.out = CodedOutputStream.newInstance(target, BUFFER_BYTES);
    this.schema = schema;
    string("");
    for (ValueType type : schema.types()) {
      out.writeMessage(Pprof.Profile.SAMPLE_TYPE_FIELD_NUMBER, valueType(type));
    }
    out.writeInt64(Pprof.Profile.DEFAULT_SAMPLE_TYPE_FIELD_NUMBER, string(schema.defaultType()));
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
   * Stores an uncompressed message inside the one that was just written to the stream. The fields
   * of a protocol buffer may come in any order, so one more can simply follow.
   */
  public static void appendEarlier(OutputStream target, byte[] message) throws IOException {
    CodedOutputStream field = CodedOutputStream.newInstance(target);
    field.writeByteArray(EARLIER_FIELD_NUMBER, message);
    field.flush();
  }

  /** Writes the rest of the {@link Header}. Call it once. */
  public void describe(long period, Instant time, Duration duration, List<String> comments)
      throws IOException {
    out.writeMessage(Pprof.Profile.PERIOD_TYPE_FIELD_NUMBER, valueType(schema.periodType()));
    out.writeInt64(Pprof.Profile.PERIOD_FIELD_NUMBER, period);
    out.writeInt64(
        Pprof.Profile.TIME_NANOS_FIELD_NUMBER, Duration.between(Instant.EPOCH, time).toNanos());
    if (!duration.isZero()) {
      out.writeInt64(Pprof.Profile.DURATION_NANOS_FIELD_NUMBER, duration.toNanos());
    }
    for (String comment : comments) {
      out.writeInt64(Pprof.Profile.COMMENT_FIELD_NUMBER, string(comment));
    }
  }

  /** Writes a new location, and returns its id. */
  public int addLocation(CodeLine frame) throws IOException {
    int id = ++locationCount;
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

  /** Writes a sample, with its innermost location first and one value for each type. */
  public void addSample(int[] locationIds, long[] values, List<Label> labels) throws IOException {
    if (values.length != schema.types().size()) {
      throw new IllegalArgumentException(
          "A row needs one value for each of " + schema.names() + ", but has " + values.length);
    }
    Pprof.Sample.Builder sample = Pprof.Sample.newBuilder();
    for (int id : locationIds) {
      sample.addLocationId(id);
    }
    for (long value : values) {
      sample.addValue(value);
    }
    for (Label label : labels) {
      sample.addLabel(label(label));
    }
    out.writeMessage(Pprof.Profile.SAMPLE_FIELD_NUMBER, sample.build());
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  private int function(CodeLine frame) throws IOException {
    int id = functions.size() + 1;
    Integer known =
        functions.putIfAbsent(List.of(frame.name(), frame.systemName(), frame.file()), id);
    if (known != null) {
      return known;
    }
    out.writeMessage(
        Pprof.Profile.FUNCTION_FIELD_NUMBER,
        Pprof.Function.newBuilder()
            .setId(id)
            .setName(string(frame.name()))
            .setSystemName(string(frame.systemName()))
            .setFilename(string(frame.file()))
            .build());
    return id;
  }

  private Pprof.ValueType valueType(ValueType type) throws IOException {
    return Pprof.ValueType.newBuilder()
        .setType(string(type.name()))
        .setUnit(string(type.unit()))
        .build();
  }

  private Pprof.Label label(Label label) throws IOException {
    Pprof.Label.Builder message = Pprof.Label.newBuilder().setKey(string(label.key()));
    if (label instanceof Label.Text text) {
      message.setStr(labelText(text.value()));
    } else if (label instanceof Label.Numeric number) {
      message.setNum(number.value()).setNumUnit(string(number.unit()));
    }
    return message.build();
  }

  /** A label whose string has the index 0 is numeric, so an empty text needs another index. */
  private int labelText(String text) throws IOException {
    if (!text.isEmpty()) {
      return string(text);
    }
    if (emptyText == 0) {
      emptyText = addString(text);
    }
    return emptyText;
  }

  private int string(String text) throws IOException {
    Integer known = strings.putIfAbsent(text, stringCount);
    return known != null ? known : addString(text);
  }

  private int addString(String text) throws IOException {
    out.writeString(Pprof.Profile.STRING_TABLE_FIELD_NUMBER, text);
    return stringCount++;
  }
}
