// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.Arrays;

/**
 * The numbers of one pprof sample, in buffers that the next sample reuses. Samples are nearly all
 * of a profile, and their generated parser makes ten times as much garbage as the row it yields.
 */
final class SampleFields {
  /** How many entries of {@link #labels} one label takes. */
  static final int LABEL_WORDS = 3;

  /** Stands for the unit of a text label. It is not the index of any string. */
  static final long TEXT = Long.MIN_VALUE;

  private static final int NUMBER = WireFormat.WIRETYPE_VARINT;
  private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;

  final Longs locationIds = new Longs();
  final Longs values = new Longs();

  /** Of each label in turn: its key, its unit or {@link #TEXT}, and its number or string. */
  final Longs labels = new Longs();

  static final class Longs {
    private long[] items = new long[64];
    private int size;

    int size() {
      return size;
    }

    long get(int index) {
      return items[index];
    }

    long[] toArray() {
      return Arrays.copyOf(items, size);
    }

    int[] toInts() throws PprofException {
      int[] ints = new int[size];
      for (int i = 0; i < size; i++) {
        ints[i] = (int) items[i];
        if (ints[i] != items[i]) {
          throw PprofException.tooLarge("2 billion frames");
        }
      }
      return ints;
    }

    private void add(long item) {
      if (size == items.length) {
        items = Arrays.copyOf(items, 2 * size);
      }
      items[size++] = item;
    }
  }

  /** Replaces the content with that of a message, and returns this. */
  SampleFields read(byte[] message) throws IOException {
    locationIds.size = 0;
    values.size = 0;
    labels.size = 0;
    CodedInputStream in = CodedInputStream.newInstance(message);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case Pprof.Sample.LOCATION_ID_FIELD_NUMBER << 3 | NUMBER -> locationIds.add(in.readInt64());
        case Pprof.Sample.LOCATION_ID_FIELD_NUMBER << 3 | BYTES -> readPacked(in, locationIds);
        case Pprof.Sample.VALUE_FIELD_NUMBER << 3 | NUMBER -> values.add(in.readInt64());
        case Pprof.Sample.VALUE_FIELD_NUMBER << 3 | BYTES -> readPacked(in, values);
        case Pprof.Sample.LABEL_FIELD_NUMBER << 3 | BYTES -> readLabel(in);
        default -> in.skipField(tag);
      }
    }
    return this;
  }

  private static void readPacked(CodedInputStream in, Longs target) throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    while (!in.isAtEnd()) {
      target.add(in.readInt64());
    }
    in.popLimit(outer);
  }

  private void readLabel(CodedInputStream in) throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    long key = 0;
    long string = 0;
    long number = 0;
    long unit = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case Pprof.Label.KEY_FIELD_NUMBER << 3 | NUMBER -> key = in.readInt64();
        case Pprof.Label.STR_FIELD_NUMBER << 3 | NUMBER -> string = in.readInt64();
        case Pprof.Label.NUM_FIELD_NUMBER << 3 | NUMBER -> number = in.readInt64();
        case Pprof.Label.NUM_UNIT_FIELD_NUMBER << 3 | NUMBER -> unit = in.readInt64();
        default -> in.skipField(tag);
      }
    }
    in.popLimit(outer);
    labels.add(key);
    labels.add(string != 0 ? TEXT : unit);
    labels.add(string != 0 ? string : number);
  }
}
