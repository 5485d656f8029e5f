// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import static org.heapsampler.pprof.Pprof.Profile.COMMENT_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.DEFAULT_SAMPLE_TYPE_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.DURATION_NANOS_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.FUNCTION_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.LOCATION_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.PERIOD_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.PERIOD_TYPE_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.SAMPLE_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.SAMPLE_TYPE_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.STRING_TABLE_FIELD_NUMBER;
import static org.heapsampler.pprof.Pprof.Profile.TIME_NANOS_FIELD_NUMBER;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Optional;

/**
 * Reads a pprof message one top-level field at a time. Parsing it whole would take several times
 * the memory, and no limit could stop it early.
 */
final class PprofDecoder {
  static final int MAX_BYTES = 1 << 30;
  static final String MAX_BYTES_TEXT = "1 GiB, uncompressed";
  private static final int MAX_FIELD_BYTES = 4 << 20;
  private static final int MAX_FIELDS = 8_000_000;

  private static final int NUMBER = WireFormat.WIRETYPE_VARINT;
  private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;

  private static final int SAMPLE_TAG = SAMPLE_FIELD_NUMBER << 3 | BYTES;
  private static final int LOCATION_TAG = LOCATION_FIELD_NUMBER << 3 | BYTES;
  private static final int FUNCTION_TAG = FUNCTION_FIELD_NUMBER << 3 | BYTES;
  private static final int STRING_TAG = STRING_TABLE_FIELD_NUMBER << 3 | BYTES;

  private static final int EARLIER_TAG = PprofWriter.EARLIER_FIELD_NUMBER << 3 | BYTES;

  private final CodedInputStream in;
  private PprofParts parts = new PprofParts(PprofParts.MAX_MEMORY_BYTES, new ArrayList<>());
  private final SampleFields sample = new SampleFields();

  /** The limits on size protect the heap, so they do not apply to a reading that keeps nothing. */
  private boolean isStreaming;

  private int fields;

  private interface FieldReader {
    void read(int tag) throws IOException;
  }

  interface SampleReader {
    void read(SampleFields sample) throws IOException;
  }

  PprofDecoder(InputStream content) {
    in = CodedInputStream.newInstance(content);
  }

  Message readMessage() throws IOException {
    readAll(
        tag -> {
          if (tag == EARLIER_TAG) {
            readEarlierProfile();
          } else {
            readField(tag);
          }
        });
    return new Assembler(parts).assemble();
  }

  /** Only the outermost profile can hold others, and all share its limits. */
  private void readEarlierProfile() throws IOException {
    PprofParts outer = parts;
    parts = outer.nested();
    try {
      int outerLimit = in.pushLimit(in.readRawVarint32());
      readWithinLimits(this::readField);
      if (in.getBytesUntilLimit() > 0) {
        throw PprofException.cutShort();
      }
      in.popLimit(outerLimit);
      outer.earlier.add(new Assembler(parts).assemble());
    } finally {
      long used = parts.reserved();
      parts = outer;
      outer.reserve(used);
    }
  }

  /** Stops as soon as the profile turns out to need more heap than this. */
  Optional<Message> readMessageWithin(long heapBytes) throws IOException {
    parts = new PprofParts(heapBytes, new ArrayList<>());
    try {
      return Optional.of(readMessage());
    } catch (PprofException e) {
      if (parts.isOverLimit()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Reads everything but the samples. */
  Assembler readTables() throws IOException {
    readAll(
        tag -> {
          if (tag == SAMPLE_TAG) {
            in.skipField(tag);
          } else {
            readField(tag);
          }
        });
    return new Assembler(parts);
  }

  /** Reads only the samples, of a message that {@link #readTables} has been through. */
  void readSamples(SampleReader reader) throws IOException {
    readAll(
        tag -> {
          if (tag == SAMPLE_TAG) {
            reader.read(sample.read(readPassingBytes()));
          } else {
            in.skipField(tag);
          }
        });
  }

  /** Like {@link #readTables}, but gives away all that grows with the profile. */
  Assembler streamTables(TableStore tables) throws IOException {
    isStreaming = true;
    parts = new PprofParts(PprofParts.MAX_MEMORY_BYTES, tables.strings());
    readAll(
        tag -> {
          switch (tag) {
            case SAMPLE_TAG -> in.skipField(tag);
            case LOCATION_TAG -> give(Pprof.Location.parseFrom(readPassingBytes()), tables);
            case FUNCTION_TAG -> give(Pprof.Function.parseFrom(readPassingBytes()), tables);
            case STRING_TAG ->
                parts.strings.add(new String(readPassingBytes(), StandardCharsets.UTF_8));
            default -> readField(tag);
          }
        });
    return new Assembler(parts);
  }

  /** Reads only the samples, of a message that {@link #streamTables} has been through. */
  void streamSamples(SampleReader reader) throws IOException {
    isStreaming = true;
    readSamples(reader);
  }

  private static void give(Pprof.Location location, TableStore tables) throws IOException {
    if (location.getLineCount() != 1) {
      throw new PprofException("not a JVM's profile: a location is not exactly one frame");
    }
    Pprof.Line line = location.getLine(0);
    tables.addLocation(
        location.getId(), location.getAddress(), line.getFunctionId(), (int) line.getLine());
  }

  private static void give(Pprof.Function function, TableStore tables) throws IOException {
    tables.addFunction(
        function.getId(), function.getName(), function.getSystemName(), function.getFilename());
  }

  private void readAll(FieldReader reader) throws IOException {
    try {
      readWithinLimits(reader);
    } catch (InvalidProtocolBufferException e) {
      // The library tells its failures apart by message alone.
      throw String.valueOf(e.getMessage()).contains("ended unexpectedly")
          ? PprofException.cutShort()
          : PprofException.damaged("invalid protocol buffer");
    }
  }

  private void readWithinLimits(FieldReader reader) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      reader.read(tag);
      if (isStreaming) {
        in.resetSizeCounter(); // The library stops at 2 GiB.
      } else if (in.getTotalBytesRead() > MAX_BYTES) {
        throw PprofException.tooLarge(MAX_BYTES_TEXT);
      } else if (++fields > MAX_FIELDS) {
        throw PprofException.tooLarge("8 million rows, frames and names");
      }
    }
  }

  private void readField(int tag) throws IOException {
    switch (tag) {
      case SAMPLE_TYPE_FIELD_NUMBER << 3 | BYTES ->
          parts.addType(Pprof.ValueType.parseFrom(readBytes()));
      case SAMPLE_TAG -> parts.addSample(sample.read(readBytes()));
      case LOCATION_TAG -> parts.addLocation(Pprof.Location.parseFrom(readBytes()));
      case FUNCTION_TAG -> parts.addFunction(Pprof.Function.parseFrom(readBytes()));
      case STRING_TAG -> parts.addString(new String(readBytes(), StandardCharsets.UTF_8));
      case TIME_NANOS_FIELD_NUMBER << 3 | NUMBER -> parts.setTimeNanos(in.readInt64());
      case DURATION_NANOS_FIELD_NUMBER << 3 | NUMBER -> parts.setDurationNanos(in.readInt64());
      case DEFAULT_SAMPLE_TYPE_FIELD_NUMBER << 3 | NUMBER -> parts.setDefaultType(in.readInt64());
      case PERIOD_TYPE_FIELD_NUMBER << 3 | BYTES ->
          parts.setPeriodType(Pprof.ValueType.parseFrom(readBytes()));
      case PERIOD_FIELD_NUMBER << 3 | NUMBER -> parts.setPeriod(in.readInt64());
      case COMMENT_FIELD_NUMBER << 3 | NUMBER -> parts.addComment(in.readInt64());
      case COMMENT_FIELD_NUMBER << 3 | BYTES -> {
        CodedInputStream packed = CodedInputStream.newInstance(readBytes());
        while (!packed.isAtEnd()) {
          parts.addComment(packed.readInt64());
        }
      }
      case EARLIER_TAG -> in.skipField(tag);
      default -> skipField(tag);
    }
  }

  private void skipField(int tag) throws IOException {
    switch (WireFormat.getTagWireType(tag)) {
      case NUMBER -> in.skipField(tag);
      case BYTES -> readBytes();
      default -> throw PprofException.damaged("a kind of field that pprof does not have");
    }
  }

  private byte[] readBytes() throws IOException {
    int length = readLength();
    parts.reserve(length);
    return in.readRawBytes(length);
  }

  /** Reads bytes that are not kept, and so do not count against the limit on memory. */
  private byte[] readPassingBytes() throws IOException {
    return in.readRawBytes(readLength());
  }

  private int readLength() throws IOException {
    int length = in.readRawVarint32();
    if (length < 0 || length > MAX_FIELD_BYTES) {
      throw PprofException.damaged("one entry claims more than 4 MiB");
    }
    return length;
  }
}
