// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.heapsampler.analysis.Report;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * The report. It needs its profiles on the heap, so it shows only a part of a large one: the live
 * rows if they are native or their holders were asked for, or else the largest stacks.
 */
final class Page {
  private static final Pattern ARROW = Pattern.compile(" -> ");

  private final HeapShare share;
  private final boolean hasPaths;
  private final StringBuilder title = new StringBuilder("JVM " + ProcessHandle.current().pid());
  private final List<Profile> profiles = new ArrayList<>();

  /** A browser shows no headers, so the title says it if the paths were left out. */
  Page(HeapShare share, Extras asked, Extras done) {
    this.share = share;
    this.hasPaths = done.paths();
    if (asked.paths() && !hasPaths) {
      title.append(", without holders (" + Extras.TOO_OFTEN + ")");
    }
  }

  Page withHeap(ScratchFile dump) throws IOException {
    String rest = " (all are in /heap.pb.gz" + (hasPaths ? "?paths=1)" : ")");
    return with(dump, hasPaths, ", live objects only" + rest, ", largest stacks" + rest);
  }

  Page withNative(ScratchFile dump) throws IOException {
    String rest = " (all is in /native.pb.gz)";
    return with(
        dump,
        true,
        ", of native memory only what is not yet freed" + rest,
        ", of native memory the largest stacks" + rest);
  }

  Body write() throws IOException {
    Report report = Report.of(title.toString(), profiles);
    return Body.onDisk(
        out -> {
          try (Writer page = new BufferedWriter(new OutputStreamWriter(out, UTF_8))) {
            report.write(page, share.flameNodes());
          }
        });
  }

  /** Adds as much of a profile as fits, and to the title the remark on that part. */
  private Page with(ScratchFile dump, boolean triesLive, String ifLive, String ifLargest)
      throws IOException {
    Optional<Profile> part =
        Profile.readWithin(dump.input(), share.pageProfileBytes()).filter(Page::hasShortNames);
    if (part.isEmpty()) {
      part = triesLive ? LiveRows.of(dump, share).filter(Page::hasShortNames) : Optional.empty();
      title.append(part.isPresent() ? ifLive : ifLargest);
    }
    profiles.add(part.isPresent() ? part.get() : Profile.read(largestStacks(dump)));
    return this;
  }

  private static boolean hasShortNames(Profile profile) {
    return Stream.concat(
            profile.frames().stream().flatMap(frame -> Stream.of(frame.method(), frame.file())),
            profile.rows().stream().flatMap(Page::namesInLabels))
        .allMatch(name -> name.length() <= DiskTables.MAX_NAME_CHARS);
  }

  private static Stream<String> namesInLabels(Row row) {
    return Stream.concat(
        row.className().stream(), row.path().stream().flatMap(ARROW::splitAsStream));
  }

  /** A new cut has given no places away, so it shows what is largest now. */
  private byte[] largestStacks(ScratchFile dump) throws IOException {
    try (DiskTables tables = new DiskTables(share.cacheBytes())) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new Cut("", share.pageScale())
          .apply(new Dump(dump::input, tables))
          .encode(SampleType.INUSE_SPACE, bytes);
      return bytes.toByteArray();
    }
  }
}
