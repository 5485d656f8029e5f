// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.api;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Stores earlier profiles of a recording inside a later one, so that one file shows how memory
 * grew. They go in a field that pprof does not define and other readers pass over. {@link
 * Profile#earlier} gives them back.
 */
public final class ProfileHistory {
  /** Far from the numbers that pprof may come to use. */
  static final int FIELD_NUMBER = 1000;

  private ProfileHistory() {}

  /**
   * Returns a gzipped profile with the live rows of the earlier ones added.
   *
   * @param gzipped a profile as the JVM writes it
   */
  public static byte[] add(byte[] gzipped, List<Profile> earlier) throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    try (InputStream latest = unzip(gzipped);
        OutputStream gzip =
            new GZIPOutputStream(result, 64 * 1024) {
              {
                def.setLevel(Deflater.BEST_SPEED);
              }
            }) {
      latest.transferTo(gzip);
      // A protocol buffer's fields may come in any order, so one more can simply follow.
      CodedOutputStream fields = CodedOutputStream.newInstance(gzip);
      for (Profile profile : earlier) {
        fields.writeByteArray(FIELD_NUMBER, liveRowsOf(profile));
      }
      fields.flush();
    }
    return result.toByteArray();
  }

  private static byte[] liveRowsOf(Profile profile) throws IOException {
    ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
    try (ProfileWriter writer =
        new ProfileWriter(gzipped, profile.types(), SampleType.INUSE_SPACE)) {
      writer.describe(profile.rate(), profile.time(), profile.duration(), profile.comments());
      for (Row row : profile.rows()) {
        if (row.ageMillis().isPresent()) {
          writer.add(row);
        }
      }
    }
    try (InputStream message = unzip(gzipped.toByteArray())) {
      return message.readAllBytes();
    }
  }

  private static InputStream unzip(byte[] gzipped) throws IOException {
    return new GZIPInputStream(new ByteArrayInputStream(gzipped), 64 * 1024);
  }
}
