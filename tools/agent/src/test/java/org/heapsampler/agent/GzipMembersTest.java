// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileScanner;
import org.heapsampler.api.ProfileWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gzip file may consist of several members. The size at its end is then only the last one's. */
class GzipMembersTest {
  private static final int ROWS = 5000;
  private static final int MEMBER_BYTES = 1000;

  @Test
  void everyReaderReadsAllMembers(@TempDir Path folder) throws IOException {
    byte[] bytes = profileInMembers();
    Path file = Files.write(folder.resolve("members.pb.gz"), bytes);
    assertThat(Profile.read(bytes).total(ALLOC_SPACE)).isEqualTo(ROWS);
    assertThat(Profile.read(file).total(ALLOC_SPACE)).isEqualTo(ROWS);

    LongAdder scanned = new LongAdder();
    new ProfileScanner(bytes).forEachRow(row -> scanned.add(row.value(ALLOC_SPACE)));
    assertThat(scanned.sum()).isEqualTo(ROWS);

    LongAdder streamed = new LongAdder();
    try (DiskTables tables = new DiskTables(64 << 10)) {
      new Dump(() -> trickle(bytes), tables)
          .forEachRow((stack, counts) -> streamed.add(counts.allocSpace()));
    }
    assertThat(streamed.sum()).isEqualTo(ROWS);
  }

  @Test
  void aLimitOnTheHeapCountsAllMembers() throws IOException {
    byte[] bytes = profileInMembers();
    assertThat(Profile.readWithin(new ByteArrayInputStream(bytes), 100 * MEMBER_BYTES)).isEmpty();
    assertThat(Profile.readWithin(new ByteArrayInputStream(bytes), 10 << 20).orElseThrow().rows())
        .hasSize(ROWS);
  }

  /** Behaves as a slow pipe does: no more is ever available where a member ends. */
  private static InputStream trickle(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] target, int offset, int length) {
        return super.read(target, offset, Math.min(length, 1));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  private static byte[] profileInMembers() throws IOException {
    ByteArrayOutputStream single = new ByteArrayOutputStream();
    try (ProfileWriter writer = new ProfileWriter(single, Counts.TYPES, ALLOC_SPACE)) {
      for (int line = 1; line <= ROWS; line++) {
        writer.add(List.of(new Frame("A.m", "A.m()V", "A.java", line, line)), type -> 1);
      }
    }
    byte[] content =
        new GZIPInputStream(new ByteArrayInputStream(single.toByteArray())).readAllBytes();
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    for (int start = 0; start < content.length; start += MEMBER_BYTES) {
      try (OutputStream member = new GZIPOutputStream(members)) {
        member.write(content, start, Math.min(MEMBER_BYTES, content.length - start));
      }
    }
    return members.toByteArray();
  }
}
