// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.heapsampler.pprof.Pprof;
import org.jspecify.annotations.Nullable;

/** Collects the parts of a pprof message, which come in any order, and joins them up. */
final class ProfileAssembler {
  private static final long MAX_MEMORY_BYTES = 1L << 30;
  private static final int ENTRY_BYTES = 64;
  private static final int ROW_BYTES = 256;
  private static final int LABEL_WORDS = 3;
  private static final int TYPE_COUNT = SampleType.values().length;
  private static final Frame NO_FRAME = new Frame("[no frame]", "", "", 0, 0);

  /** A sample whose strings and locations may not have been read yet. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and boxing would triple the memory.
  private record Pending(int[] locationSlots, long[] values, long[] labels) {}

  private final List<Long> typeNames = new ArrayList<>();
  private final List<@Nullable Pending> samples = new ArrayList<>();
  private final IdSlots locationSlots = new IdSlots();
  private final Map<Integer, Pprof.Location> locations = new HashMap<>();
  private final Map<Long, Pprof.Function> functions = new HashMap<>();
  private final List<String> strings = new ArrayList<>();
  private final List<Long> comments = new ArrayList<>();
  private long timeNanos;
  private long durationNanos;
  private long period;
  private long memoryBytes;

  /** Counts memory that the profile will take, and refuses the profile once that is too much. */
  void reserve(long bytes) throws ProfileFormatException {
    memoryBytes += bytes;
    if (memoryBytes + (long) locationSlots.size() * ENTRY_BYTES > MAX_MEMORY_BYTES) {
      throw ProfileFormatException.tooLarge("1 GiB in memory");
    }
  }

  void addType(Pprof.ValueType type) throws ProfileFormatException {
    if (typeNames.size() == 64) {
      throw ProfileFormatException.tooLarge("64 sample types");
    }
    typeNames.add(type.getType());
  }

  void addSample(SampleFields sample) throws ProfileFormatException {
    samples.add(pendingOf(sample));
  }

  private Pending pendingOf(SampleFields sample) throws ProfileFormatException {
    int[] slots = new int[sample.locationIds.size()];
    long[] values = sample.values.toArray();
    long[] labels = sample.labels.toArray();
    reserve(ROW_BYTES + 4L * slots.length + 8L * (values.length + labels.length));
    for (int i = 0; i < slots.length; i++) {
      slots[i] = locationSlots.slotOf(sample.locationIds.get(i));
    }
    return new Pending(slots, values, labels);
  }

  void addLocation(Pprof.Location location) throws ProfileFormatException {
    reserve(ROW_BYTES + 2L * ENTRY_BYTES * location.getLineCount());
    locations.put(locationSlots.slotOf(location.getId()), location);
  }

  void addFunction(Pprof.Function function) throws ProfileFormatException {
    reserve(2 * ENTRY_BYTES);
    functions.put(function.getId(), function);
  }

  void addString(String string) throws ProfileFormatException {
    reserve(ENTRY_BYTES + string.length());
    strings.add(string);
  }

  void addComment(long stringIndex) throws ProfileFormatException {
    if (comments.size() == 100_000) {
      throw ProfileFormatException.tooLarge("100,000 comments");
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

  Profile assemble() throws ProfileFormatException {
    Tables tables = new Tables();
    List<Row> rows = new ArrayList<>(samples.size());
    for (int i = 0; i < samples.size(); i++) {
      rows.add(tables.rowOf(Objects.requireNonNull(samples.set(i, null))));
    }
    return tables.profileOf(rows);
  }

  /** Everything but the samples, joined up. Made once all of it has been read. */
  final class Tables {
    private final List<SampleType> types = new ArrayList<>();
    private final int[] ordinalOfColumn;
    private final List<Frame> frames;
    private final int[] firstFrameOfSlot;

    Tables() throws ProfileFormatException {
      ordinalOfColumn = resolveTypes(types);
      List<Frame> resolved = new ArrayList<>();
      firstFrameOfSlot = resolveFrames(resolved);
      frames = Collections.unmodifiableList(resolved);
    }

    /** Makes a row that is not kept, and so does not count against the limit on memory. */
    Row passingRowOf(SampleFields sample) throws ProfileFormatException {
      long reserved = memoryBytes;
      Pending pending = pendingOf(sample);
      if (locationSlots.size() >= firstFrameOfSlot.length) {
        throw missingLocation();
      }
      Row row = rowOf(pending);
      memoryBytes = reserved;
      return row;
    }

    Profile profileOf(List<Row> rows) throws ProfileFormatException {
      Instant time = Instant.ofEpochSecond(0, timeNanos);
      return new Profile(
          types, frames, rows, period, time, Duration.ofNanos(durationNanos), strings(comments));
    }

    private Row rowOf(Pending sample) throws ProfileFormatException {
      int[] stack = stackOf(sample.locationSlots, firstFrameOfSlot);
      long[] values = valuesOf(sample.values, ordinalOfColumn);
      return new Row(frames, stack, values, labelsOf(sample.labels, values));
    }
  }

  private static ProfileFormatException missingLocation() {
    return ProfileFormatException.damaged("a stack refers to a location that is missing");
  }

  /** Fills {@code types}, and returns each column's ordinal, or -1 for a type unknown to us. */
  private int[] resolveTypes(List<SampleType> types) throws ProfileFormatException {
    if (typeNames.isEmpty()) {
      throw ProfileFormatException.damaged("no sample types");
    }
    List<String> names = strings(typeNames);
    int[] ordinals = new int[names.size()];
    for (int column = 0; column < ordinals.length; column++) {
      SampleType type = SampleType.withId(names.get(column)).orElse(null);
      ordinals[column] = type == null ? -1 : type.index();
      if (type != null && !types.contains(type)) {
        types.add(type);
      }
    }
    if (types.isEmpty()) {
      String kind = names.contains("cpu") ? "a CPU profile" : "a pprof profile of something else";
      String counted = String.join(", ", names).replaceAll("[^\\w, ]", "?");
      throw new ProfileFormatException(
          String.format("this is %s (it counts %.80s), not a heap profile", kind, counted));
    }
    return ordinals;
  }

  /**
   * Fills {@code frames}, with {@link #NO_FRAME} last. The frames of the location in slot {@code s}
   * are those from {@code result[s]} up to {@code result[s + 1]}.
   */
  private int[] resolveFrames(List<Frame> frames) throws ProfileFormatException {
    int[] firstFrame = new int[locationSlots.size() + 1];
    for (int slot = 0; slot < locationSlots.size(); slot++) {
      Pprof.Location location = locations.get(slot);
      if (location == null) {
        throw missingLocation();
      }
      long address = location.getAddress();
      for (Pprof.Line line : location.getLineList()) {
        Pprof.Function function = functions.get(line.getFunctionId());
        if (function == null) {
          throw ProfileFormatException.damaged("a location refers to a function that is missing");
        }
        frames.add(
            new Frame(
                string(function.getName()),
                string(function.getSystemName()),
                string(function.getFilename()),
                Math.max(0, (int) line.getLine()),
                address));
      }
      if (location.getLineCount() == 0) {
        frames.add(new Frame("0x" + Long.toHexString(address), "", "", 0, address));
      }
      firstFrame[slot + 1] = frames.size();
    }
    frames.add(NO_FRAME);
    return firstFrame;
  }

  private int[] stackOf(int[] slots, int[] firstFrame) throws ProfileFormatException {
    int slotCount = firstFrame.length - 1;
    int noFrame = firstFrame[slotCount];
    if (slots.length == 0) {
      return new int[] {noFrame};
    }
    if (noFrame == slotCount) {
      return slots; // One frame for each location, as the JVM writes them.
    }
    long depth = 0;
    for (int slot : slots) {
      depth += firstFrame[slot + 1] - firstFrame[slot];
    }
    reserve(4 * (depth - slots.length));
    int[] stack = new int[(int) depth];
    int level = 0;
    for (int slot : slots) {
      for (int frame = firstFrame[slot]; frame < firstFrame[slot + 1]; frame++) {
        stack[level++] = frame;
      }
    }
    return stack;
  }

  private static long[] valuesOf(long[] columns, int[] ordinals) throws ProfileFormatException {
    if (columns.length != ordinals.length) {
      throw ProfileFormatException.damaged("a row has the wrong number of values");
    }
    long[] values = new long[TYPE_COUNT];
    for (int column = 0; column < columns.length; column++) {
      if (ordinals[column] >= 0) {
        values[ordinals[column]] = columns[column];
      }
    }
    return values;
  }

  private Row.Labels labelsOf(long[] labels, long[] values) throws ProfileFormatException {
    String className = null;
    String thread = null;
    String path = null;
    long objectBytes = meanObjectBytes(values);
    long rate = period;
    long age = Row.ABSENT;
    long threadId = Row.ABSENT;
    for (int i = 0; i < labels.length; i += LABEL_WORDS) {
      String text = string(labels[i + 1]);
      long number = Math.max(0, labels[i + 2]);
      switch (string(labels[i])) {
        case "class" -> className = text;
        case "thread" -> thread = text;
        case "path" -> path = text;
        case "bytes" -> objectBytes = number;
        case "rate" -> rate = number;
        case "age" -> age = number;
        case "thread_id" -> threadId = number;
        default -> {}
      }
    }
    return new Row.Labels(className, objectBytes, rate, age, thread, threadId, path);
  }

  /** Stands in for the {@code bytes} label, which a profile made for a scraper may lack. */
  private static long meanObjectBytes(long[] values) {
    long objects =
        values[SampleType.ALLOC_OBJECTS.index()] + values[SampleType.INUSE_OBJECTS.index()];
    long bytes = values[SampleType.ALLOC_SPACE.index()] + values[SampleType.INUSE_SPACE.index()];
    return objects == 0 ? 0 : Math.max(0, bytes / objects);
  }

  private List<String> strings(List<Long> indices) throws ProfileFormatException {
    List<String> resolved = new ArrayList<>();
    for (long index : indices) {
      resolved.add(string(index));
    }
    return resolved;
  }

  private String string(long index) throws ProfileFormatException {
    if (index < 0 || index >= strings.size()) {
      throw ProfileFormatException.damaged("a name is missing; the file may be cut short");
    }
    return strings.get((int) index);
  }
}
