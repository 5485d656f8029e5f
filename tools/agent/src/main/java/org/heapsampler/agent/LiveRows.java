// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileStream;
import org.heapsampler.api.ProfileWriter;
import org.heapsampler.api.SampleType;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;

/**
 * Copies the live rows of a profile that is too large for the heap, with all their labels. Their
 * number depends on the memory in use, whereas the other rows grow with the recording's age.
 */
final class LiveRows {
  private static final List<SampleType> TYPES =
      List.of(
          SampleType.INUSE_OBJECTS,
          SampleType.INUSE_SPACE,
          SampleType.REACHABLE_SPACE,
          SampleType.RECENT_SPACE);

  /** What this class and the writer keep of a frame or a text, apart from its characters. */
  private static final int ENTRY_BYTES = 200;

  private final DiskTables tables;
  private final Map<Integer, Frame> frames = new HashMap<>();
  private final Set<String> texts = new HashSet<>();
  private long bytesLeft;

  private LiveRows(DiskTables tables, long heapBytes) {
    this.tables = tables;
    this.bytesLeft = heapBytes;
  }

  /** Returns the live rows as a profile, or nothing if even they are too large for a page. */
  static Optional<Profile> of(ScratchFile dump, HeapShare share) throws IOException {
    try (ScratchFile copy = ScratchFile.empty()) {
      return copyIfSmall(dump, copy, share)
          ? Profile.readWithin(copy.input(), share.pageProfileBytes())
          : Optional.empty();
    }
  }

  private static boolean copyIfSmall(ScratchFile dump, ScratchFile copy, HeapShare share)
      throws IOException {
    try (DiskTables tables = new DiskTables(share.cacheBytes())) {
      LiveRows rows = new LiveRows(tables, share.pageProfileBytes());
      rows.copy(new ProfileStream(dump::input, tables), copy.output());
      return rows.bytesLeft > 0;
    }
  }

  private void copy(ProfileStream stream, OutputStream out) throws IOException {
    Profile header = stream.header();
    Schema all = header.schema();
    List<Integer> columns =
        TYPES.stream().filter(header::has).map(type -> all.indexOf(type.id())).toList();
    List<ValueType> kept = columns.stream().map(all.types()::get).toList();
    try (ProfileWriter writer =
        new ProfileWriter(out, new Schema(kept, SampleType.INUSE_SPACE.id(), all.periodType()))) {
      writer.describe(header.rate(), header.time(), header.duration(), header.comments());
      stream.forEachLabelledRow(
          (locations, values, labels) -> {
            if (bytesLeft > 0 && labels.stream().anyMatch(label -> label.key().equals("age"))) {
              labels.forEach(this::payFor);
              long[] live = columns.stream().mapToLong(column -> values[column]).toArray();
              writer.add(stackOf(locations), live, labels);
            }
          });
    }
  }

  /** Ends early once the heap is spent, since the copy is then thrown away. */
  private List<Frame> stackOf(int[] locations) throws IOException {
    List<Frame> stack = new ArrayList<>(locations.length);
    for (int level = 0; level < locations.length && bytesLeft > 0; level++) {
      Frame frame = frames.get(locations[level]);
      if (frame == null) {
        frame = tables.frame(locations[level]);
        frames.put(locations[level], frame);
        List.of(frame.method(), frame.systemName(), frame.file()).forEach(this::payFor);
      }
      stack.add(frame);
    }
    return stack;
  }

  private void payFor(Label label) {
    if (label instanceof Label.Text text && texts.add(text.value())) {
      payFor(text.value());
    }
  }

  private void payFor(String text) {
    bytesLeft -= ENTRY_BYTES + (long) Character.BYTES * text.length();
  }
}
