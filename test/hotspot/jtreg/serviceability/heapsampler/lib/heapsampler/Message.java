// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One protobuf message, split into its fields. Knows the two wire types that pprof uses. */
final class Message {
  private static final int VARINT = 0;
  private static final int LENGTH_DELIMITED = 2;

  /** Each value is a Long or a ByteBuffer. */
  private final Map<Integer, List<Object>> fields = new HashMap<>();

  Message(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      int key = Math.toIntExact(varint(bytes));
      Object value =
          switch (key & 7) {
            case VARINT -> varint(bytes);
            case LENGTH_DELIMITED -> take(bytes, Math.toIntExact(varint(bytes)));
            default -> throw new AssertionError("unexpected wire type in key " + key);
          };
      fields.computeIfAbsent(key >>> 3, _ -> new ArrayList<>()).add(value);
    }
  }

  long number(int field) {
    List<Object> values = values(field);
    return values.isEmpty() ? 0 : (Long) values.getLast();
  }

  /** A repeated number, packed or not. */
  List<Long> numbers(int field) {
    List<Long> numbers = new ArrayList<>();
    for (Object value : values(field)) {
      if (value instanceof ByteBuffer packed) {
        for (ByteBuffer rest = packed.duplicate(); rest.hasRemaining(); ) {
          numbers.add(varint(rest));
        }
      } else {
        numbers.add((Long) value);
      }
    }
    return numbers;
  }

  List<ByteBuffer> byteStrings(int field) {
    return values(field).stream().map(value -> ((ByteBuffer) value).duplicate()).toList();
  }

  List<Message> messages(int field) {
    return byteStrings(field).stream().map(Message::new).toList();
  }

  private List<Object> values(int field) {
    return fields.getOrDefault(field, List.of());
  }

  private static ByteBuffer take(ByteBuffer bytes, int length) {
    ByteBuffer part = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return part;
  }

  private static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
