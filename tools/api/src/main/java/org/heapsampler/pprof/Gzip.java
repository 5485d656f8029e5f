// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The compression around a pprof message. */
public final class Gzip {
  private static final int WRITE_BUFFER_BYTES = 16 * 1024;
  private static final int READ_BUFFER_BYTES = 64 * 1024;

  private Gzip() {}

  /** Returns a stream that compresses with little effort, since it may run in a profiled JVM. */
  public static OutputStream compressing(OutputStream target) throws IOException {
    return new GZIPOutputStream(target, WRITE_BUFFER_BYTES) {
      {
        def.setLevel(Deflater.BEST_SPEED);
      }
    };
  }

  /**
   * Returns the content of all members of a gzip file. Java 17 looks for the next member only if
   * the stream says that more is available, which a pipe or a socket often does not.
   */
  public static InputStream expanding(InputStream gzipped) throws IOException {
    InputStream alwaysAvailable =
        new FilterInputStream(gzipped) {
          @Override
          public int available() {
            return 1;
          }
        };
    return new GZIPInputStream(alwaysAvailable, READ_BUFFER_BYTES);
  }
}
