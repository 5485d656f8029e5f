// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.heapsampler.analysis.Report;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * The report. It needs a profile on the heap, so it shows only a part of a large one: the live
 * objects if their holders were asked for, or else the largest stacks.
 */
final class Page {
  private static final Pattern ARROW = Pattern.compile(" -> ");

  private Page() {}

  /** A browser shows no headers, so the title says it if the paths were left out. */
  static Body of(ScratchFile dump, HeapShare share, Extras asked, Extras done) throws IOException {
    String title = "JVM " + ProcessHandle.current().pid();
    if (asked.paths() && !done.paths()) {
      title += ", without holders (" + Extras.TOO_OFTEN + ")";
    }
    Report report = reportOf(title, dump, share, done.paths());
    return Body.onDisk(
        out -> {
          try (Writer page = new BufferedWriter(new OutputStreamWriter(out, UTF_8))) {
            report.write(page, share.flameNodes());
          }
        });
  }

  private static Report reportOf(String title, ScratchFile dump, HeapShare share, boolean hasPaths)
      throws IOException {
    Optional<Profile> whole =
        Profile.readWithin(dump.input(), share.pageProfileBytes()).filter(Page::hasShortNames);
    if (whole.isPresent()) {
      return Report.of(title, List.of(whole.get()));
    }
    Optional<Profile> live =
        hasPaths ? LiveRows.of(dump, share).filter(Page::hasShortNames) : Optional.empty();
    String rest = " (all are in /heap.pb.gz" + (hasPaths ? "?paths=1)" : ")");
    return live.isPresent()
        ? Report.of(title + ", live objects only" + rest, List.of(live.get()))
        : Report.of(
            title + ", largest stacks" + rest, List.of(Profile.read(largestStacks(dump, share))));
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
  private static byte[] largestStacks(ScratchFile dump, HeapShare share) throws IOException {
    try (DiskTables tables = new DiskTables(share.cacheBytes())) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new Cut("", share.pageScale())
          .apply(new Dump(dump::input, tables))
          .encode(SampleType.INUSE_SPACE, bytes);
      return bytes.toByteArray();
    }
  }
}
