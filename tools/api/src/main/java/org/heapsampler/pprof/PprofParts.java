// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a pprof message, which come in any order, and the memory that they may take. */
final class PprofParts {
  static final long MAX_MEMORY_BYTES = 1L << 30;
  private static final int ENTRY_BYTES = 64;
  private static final int ROW_BYTES = 256;

  /** A sample whose strings and locations may not have been read yet. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and boxing would triple the memory.
  record Pending(int[] locationSlots, long[] values, long[] labels) {}

  final List<Pprof.ValueType> types = new ArrayList<>();
  final List<@Nullable Pending> samples = new ArrayList<>();
  final IdSlots locationSlots = new IdSlots();
  final Map<Integer, Pprof.Location> locations = new HashMap<>();
  final Map<Long, Pprof.Function> functions = new HashMap<>();
  final List<String> strings;
  final List<Long> comments = new ArrayList<>();
  final List<Message> earlier = new ArrayList<>();
  Pprof.ValueType periodType = Pprof.ValueType.getDefaultInstance();
  long defaultType;
  long timeNanos;
  long durationNanos;
  long period;

  private final long memoryLimit;
  private long memoryBytes;

  PprofParts(long memoryLimit, List<String> strings) {
    this.memoryLimit = Math.min(memoryLimit, MAX_MEMORY_BYTES);
    this.strings = strings;
  }

  /** Counts memory that the profile will take, and refuses the profile once that is too much. */
  void reserve(long bytes) throws PprofException {
    memoryBytes += bytes;
    if (isOverLimit()) {
      throw PprofException.tooLarge("1 GiB in memory");
    }
  }

  boolean isOverLimit() {
    return memoryBytes + (long) locationSlots.size() * ENTRY_BYTES > memoryLimit;
  }

  /** Returns the parts of a profile inside this one, which may take the memory that is left. */
  PprofParts nested() {
    return new PprofParts(memoryLimit - memoryBytes, new ArrayList<>());
  }

  long reserved() {
    return memoryBytes;
  }

  /** Takes back all that was counted since {@link #reserved} gave this figure. */
  void releaseTo(long reserved) {
    memoryBytes = reserved;
  }

  void addType(Pprof.ValueType type) throws PprofException {
    if (types.size() == 64) {
      throw PprofException.tooLarge("64 sample types");
    }
    types.add(withoutUnknownFields(type));
  }

  void setPeriodType(Pprof.ValueType type) {
    periodType = withoutUnknownFields(type);
  }

  void setDefaultType(long stringIndex) {
    defaultType = stringIndex;
  }

  /** The parser keeps fields that it does not know, and they may be of any size. */
  private static Pprof.ValueType withoutUnknownFields(Pprof.ValueType type) {
    return Pprof.ValueType.newBuilder().setType(type.getType()).setUnit(type.getUnit()).build();
  }

  void addSample(SampleFields sample) throws PprofException {
    samples.add(pendingOf(sample));
  }

  Pending pendingOf(SampleFields sample) throws PprofException {
    int[] slots = new int[sample.locationIds.size()];
    long[] values = sample.values.toArray();
    long[] labels = sample.labels.toArray();
    reserve(ROW_BYTES + 4L * slots.length + 8L * (values.length + labels.length));
    for (int i = 0; i < slots.length; i++) {
      slots[i] = locationSlots.slotOf(sample.locationIds.get(i));
    }
    return new Pending(slots, values, labels);
  }

  void addLocation(Pprof.Location location) throws PprofException {
    reserve(ROW_BYTES + 2L * ENTRY_BYTES * location.getLineCount());
    locations.put(locationSlots.slotOf(location.getId()), location);
  }

  void addFunction(Pprof.Function function) throws PprofException {
    reserve(2 * ENTRY_BYTES);
    functions.put(function.getId(), function);
  }

  void addString(String string) throws PprofException {
    reserve(ENTRY_BYTES + string.length());
    strings.add(string);
  }

  void addComment(long stringIndex) throws PprofException {
    if (comments.size() == 100_000) {
      throw PprofException.tooLarge("100,000 comments");
    }
    comments.add(stringIndex);
  }

  void setTimeNanos(long timeNanos) {
    this.timeNanos = timeNanos;
  }

  void setDurationNanos(long durationNanos) {
    this.durationNanos = Math.max(0, durationNanos);
  }

  void setPeriod(long period) {
    this.period = Math.max(0, period);
  }
}
