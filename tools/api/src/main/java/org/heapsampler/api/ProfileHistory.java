// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.api;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.heapsampler.pprof.Gzip;
import org.heapsampler.pprof.PprofWriter;

/**
 * Stores earlier profiles of a recording inside a later one, so that one file shows how memory
 * grew. They go in a field that pprof does not define and other readers pass over. {@link
 * Profile#earlier} gives them back.
 */
public final class ProfileHistory {
  private ProfileHistory() {}

  /**
   * Returns a gzipped profile with the live rows of the earlier ones added.
   *
   * @param gzipped a profile as the JVM writes it
   */
  public static byte[] add(byte[] gzipped, List<Profile> earlier) throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    try (InputStream latest = Gzip.expanding(new ByteArrayInputStream(gzipped));
        OutputStream gzip = Gzip.compressing(result)) {
      latest.transferTo(gzip);
      append(earlier.stream().map(Profile::onlyLive).toList(), gzip);
    }
    return result.toByteArray();
  }

  /** Adds the profiles to the uncompressed message that was just written to the stream. */
  static void append(List<Profile> earlier, OutputStream target) throws IOException {
    for (Profile profile : earlier) {
      ByteArrayOutputStream message = new ByteArrayOutputStream();
      ProfileWriter.writeMessage(profile, message);
      PprofWriter.appendEarlier(target, message.toByteArray());
    }
  }
}
