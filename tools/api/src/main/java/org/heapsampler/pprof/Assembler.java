// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import static org.heapsampler.pprof.SampleFields.LABEL_WORDS;
import static org.heapsampler.pprof.SampleFields.TEXT;

import java.nio.LongBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Joins the parts of a pprof message into frames and samples, once all that they refer to is read.
 */
final class Assembler {
  private static final CodeLine NO_FRAME = new CodeLine("[no frame]", "", "", 0, 0);

  /** A file in which all samples have different keys must not fill the heap with a cache. */
  private static final int MAX_SHARED_KEYS = 1024;

  private static final int MAX_SHARED_LABELS = 64;

  private final PprofParts parts;
  private final Header header;
  private final List<CodeLine> frames;
  private final int[] firstFrameOfSlot;

  /** By the indices of the keys and units, in a buffer because buffers compare by content. */
  private final Map<LongBuffer, LabelKeys> sharedKeys = new HashMap<>();

  Assembler(PprofParts parts) throws PprofException {
    this.parts = parts;
    header =
        new Header(
            resolveSchema(),
            parts.period,
            Instant.ofEpochSecond(0, parts.timeNanos),
            Duration.ofNanos(parts.durationNanos),
            strings(parts.comments));
    List<CodeLine> resolved = new ArrayList<>();
    firstFrameOfSlot = resolveFrames(resolved);
    frames = Collections.unmodifiableList(resolved);
  }

  /** Lets go of each pending sample once it is resolved, so that none is in memory twice. */
  Message assemble() throws PprofException {
    List<Sample> samples = new ArrayList<>(parts.samples.size());
    for (int i = 0; i < parts.samples.size(); i++) {
      samples.add(sampleOf(Objects.requireNonNull(parts.samples.set(i, null))));
    }
    return new Message(header, frames, samples, parts.earlier);
  }

  Message withoutSamples() {
    return new Message(header, frames, List.of(), List.of());
  }

  /** Makes a sample that is not kept, and so does not count against the limit on memory. */
  Sample passingSampleOf(SampleFields fields) throws PprofException {
    long reserved = parts.reserved();
    PprofParts.Pending pending = parts.pendingOf(fields);
    if (parts.locationSlots.size() >= firstFrameOfSlot.length) {
      throw missingLocation();
    }
    Sample sample = sampleOf(pending);
    parts.releaseTo(reserved);
    return sample;
  }

  private Sample sampleOf(PprofParts.Pending pending) throws PprofException {
    int[] stack = stackOf(pending.locationSlots(), firstFrameOfSlot);
    long[] values = pending.values();
    long[] labels = pending.labels();
    requireAllValues(values.length);
    long[] numbers = Arrays.copyOf(values, values.length + labels.length / LABEL_WORDS);
    for (int i = 0; i < labels.length; i += LABEL_WORDS) {
      if (labels[i + 1] == TEXT) {
        requireString(labels[i + 2]);
      }
      numbers[values.length + i / LABEL_WORDS] = labels[i + 2];
      labels[i + 2] = 0; // What remains is the same for all samples with these keys.
    }
    return new Sample(stack, keysOf(labels), numbers);
  }

  private static PprofException missingLocation() {
    return PprofException.damaged("a stack refers to a location that is missing");
  }

  private Schema resolveSchema() throws PprofException {
    if (parts.types.isEmpty()) {
      throw PprofException.damaged("no sample types");
    }
    List<ValueType> types = new ArrayList<>();
    for (Pprof.ValueType type : parts.types) {
      types.add(resolve(type));
    }
    return new Schema(types, string(parts.defaultType), resolve(parts.periodType));
  }

  private ValueType resolve(Pprof.ValueType type) throws PprofException {
    return new ValueType(string(type.getType()), string(type.getUnit()));
  }

  /**
   * Fills {@code frames}, with {@link #NO_FRAME} last. The frames of the location in slot {@code s}
   * are those from {@code result[s]} up to {@code result[s + 1]}.
   */
  private int[] resolveFrames(List<CodeLine> frames) throws PprofException {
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
          throw PprofException.damaged("a location refers to a function that is missing");
        }
        frames.add(
            new CodeLine(
                string(function.getName()),
                string(function.getSystemName()),
                string(function.getFilename()),
                Math.max(0, (int) line.getLine()),
                address));
      }
      if (location.getLineCount() == 0) {
        frames.add(new CodeLine("0x" + Long.toHexString(address), "", "", 0, address));
      }
      firstFrame[slot + 1] = frames.size();
    }
    frames.add(NO_FRAME);
    return firstFrame;
  }

  private int[] stackOf(int[] slots, int[] firstFrame) throws PprofException {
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

  void requireAllValues(int count) throws PprofException {
    if (count != parts.types.size()) {
      throw PprofException.damaged("a row has the wrong number of values");
    }
  }

  /** Takes labels as {@link SampleFields} has them, but with 0 for each value. */
  private LabelKeys keysOf(long[] labels) throws PprofException {
    LabelKeys known = sharedKeys.get(LongBuffer.wrap(labels));
    if (known != null) {
      return known;
    }
    int count = labels.length / LABEL_WORDS;
    String[] keys = new String[count];
    @Nullable String[] units = new @Nullable String[count];
    for (int i = 0; i < count; i++) {
      long unit = labels[i * LABEL_WORDS + 1];
      keys[i] = string(labels[i * LABEL_WORDS]);
      units[i] = unit == TEXT ? null : string(unit);
    }
    LabelKeys made = new LabelKeys(keys, units, parts.strings);
    if (sharedKeys.size() < MAX_SHARED_KEYS && count <= MAX_SHARED_LABELS) {
      sharedKeys.put(LongBuffer.wrap(labels), made);
    }
    return made;
  }

  /** Takes labels as {@link SampleFields} has them, and keeps nothing of them. */
  List<Label> labelsOf(long[] labels) throws PprofException {
    List<Label> resolved = new ArrayList<>();
    for (int i = 0; i < labels.length; i += LABEL_WORDS) {
      String key = string(labels[i]);
      resolved.add(
          labels[i + 1] == TEXT
              ? new Label.Text(key, string(labels[i + 2]))
              : new Label.Numeric(key, labels[i + 2], string(labels[i + 1])));
    }
    return Collections.unmodifiableList(resolved);
  }

  private List<String> strings(List<Long> indices) throws PprofException {
    List<String> resolved = new ArrayList<>();
    for (long index : indices) {
      resolved.add(string(index));
    }
    return resolved;
  }

  private String string(long index) throws PprofException {
    requireString(index);
    return parts.strings.get((int) index);
  }

  private void requireString(long index) throws PprofException {
    if (index < 0 || index >= parts.strings.size()) {
      throw PprofException.damaged("a name is missing; the file may be cut short");
    }
  }
}
