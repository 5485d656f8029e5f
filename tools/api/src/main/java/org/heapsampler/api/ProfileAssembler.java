// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.heapsampler.pprof.Pprof;

/** Joins the parts of a pprof message into frames and rows, once all that they refer to is read. */
final class ProfileAssembler {
  private static final int LABEL_WORDS = 3;
  private static final int TYPE_COUNT = SampleType.values().length;
  private static final Frame NO_FRAME = new Frame("[no frame]", "", "", 0, 0);

  private final PprofParts parts;
  private final List<SampleType> types = new ArrayList<>();
  private final int[] ordinalOfColumn;
  private final List<Frame> frames;
  private final int[] firstFrameOfSlot;

  ProfileAssembler(PprofParts parts) throws ProfileFormatException {
    this.parts = parts;
    ordinalOfColumn = resolveTypes(types);
    List<Frame> resolved = new ArrayList<>();
    firstFrameOfSlot = resolveFrames(resolved);
    frames = Collections.unmodifiableList(resolved);
  }

  /**
   * Lets go of each sample as it becomes a row, so that the two are never all in memory at once.
   */
  Profile assemble() throws ProfileFormatException {
    List<Row> rows = new ArrayList<>(parts.samples.size());
    for (int i = 0; i < parts.samples.size(); i++) {
      rows.add(rowOf(Objects.requireNonNull(parts.samples.set(i, null))));
    }
    Instant time = Instant.ofEpochSecond(0, parts.timeNanos);
    Duration duration = Duration.ofNanos(parts.durationNanos);
    return new Profile(
        types, frames, rows, parts.period, time, duration, strings(parts.comments), parts.earlier);
  }

  /** Makes a row that is not kept, and so does not count against the limit on memory. */
  Row passingRowOf(SampleFields sample) throws ProfileFormatException {
    long reserved = parts.reserved();
    PprofParts.Pending pending = parts.pendingOf(sample);
    if (parts.locationSlots.size() >= firstFrameOfSlot.length) {
      throw missingLocation();
    }
    Row row = rowOf(pending);
    parts.releaseTo(reserved);
    return row;
  }

  private Row rowOf(PprofParts.Pending sample) throws ProfileFormatException {
    int[] stack = stackOf(sample.locationSlots(), firstFrameOfSlot);
    long[] values = valuesOf(sample.values());
    return new Row(frames, stack, values, labelsOf(sample.labels(), values));
  }

  private static ProfileFormatException missingLocation() {
    return ProfileFormatException.damaged("a stack refers to a location that is missing");
  }

  /** Fills {@code types}, and returns each column's ordinal, or -1 for a type unknown to us. */
  private int[] resolveTypes(List<SampleType> types) throws ProfileFormatException {
    if (parts.typeNames.isEmpty()) {
      throw ProfileFormatException.damaged("no sample types");
    }
    List<String> names = strings(parts.typeNames);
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
    int[] firstFrame = new int[parts.locationSlots.size() + 1];
    for (int slot = 0; slot < parts.locationSlots.size(); slot++) {
      Pprof.Location location = parts.locations.get(slot);
      if (location == null) {
        throw missingLocation();
      }
      long address = location.getAddress();
      for (Pprof.Line line : location.getLineList()) {
        Pprof.Function function = parts.functions.get(line.getFunctionId());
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
    parts.reserve(4 * (depth - slots.length));
    int[] stack = new int[(int) depth];
    int level = 0;
    for (int slot : slots) {
      for (int frame = firstFrame[slot]; frame < firstFrame[slot + 1]; frame++) {
        stack[level++] = frame;
      }
    }
    return stack;
  }

  /** Returns a sample's values, each at the {@linkplain SampleType#index index} of its type. */
  long[] valuesOf(long[] columns) throws ProfileFormatException {
    if (columns.length != ordinalOfColumn.length) {
      throw ProfileFormatException.damaged("a row has the wrong number of values");
    }
    long[] values = new long[TYPE_COUNT];
    for (int column = 0; column < columns.length; column++) {
      if (ordinalOfColumn[column] >= 0) {
        values[ordinalOfColumn[column]] = columns[column];
      }
    }
    return values;
  }

  private Row.Labels labelsOf(long[] labels, long[] values) throws ProfileFormatException {
    String className = null;
    String thread = null;
    String path = null;
    String pathObjects = null;
    long objectBytes = meanObjectBytes(values);
    long rate = parts.period;
    long age = Row.ABSENT;
    long threadId = Row.ABSENT;
    for (int i = 0; i < labels.length; i += LABEL_WORDS) {
      String text = string(labels[i + 1]);
      long number = Math.max(0, labels[i + 2]);
      switch (string(labels[i])) {
        case "class" -> className = text;
        case "thread" -> thread = text;
        case "path" -> path = text;
        case "path_objects" -> pathObjects = text;
        case "bytes" -> objectBytes = number;
        case "rate" -> rate = number;
        case "age" -> age = number;
        case "thread_id" -> threadId = number;
        default -> {}
      }
    }
    return new Row.Labels(className, objectBytes, rate, age, thread, threadId, path, pathObjects);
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
    if (index < 0 || index >= parts.strings.size()) {
      throw ProfileFormatException.damaged("a name is missing; the file may be cut short");
    }
    return parts.strings.get((int) index);
  }
}
