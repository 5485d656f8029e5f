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
import java.util.stream.Stream;
import org.heapsampler.analysis.Report;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/** The report. It needs a profile on the heap, so of a large one it shows the largest stacks. */
final class Page {
  private Page() {}

  static Body of(ScratchFile dump, HeapShare share) throws IOException {
    String title = "JVM " + ProcessHandle.current().pid();
    Optional<Profile> whole =
        Profile.readWithin(dump.input(), share.pageProfileBytes()).filter(Page::hasShortNames);
    Report report =
        whole.isPresent()
            ? Report.of(title, List.of(whole.get()))
            : Report.of(
                title + ", largest stacks (all are in /heap.pb.gz)",
                List.of(Profile.read(largestStacks(dump, share))));
    return Body.onDisk(
        out -> {
          try (Writer page = new BufferedWriter(new OutputStreamWriter(out, UTF_8))) {
            report.write(page, share.flameNodes());
          }
        });
  }

  private static boolean hasShortNames(Profile profile) {
    return Stream.concat(
            profile.frames().stream().flatMap(frame -> Stream.of(frame.method(), frame.file())),
            profile.rows().stream().flatMap(row -> row.className().stream()))
        .allMatch(name -> name.length() <= DiskTables.MAX_NAME_CHARS);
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
