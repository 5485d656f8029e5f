// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.util.function.Consumer;
import org.heapsampler.pprof.Message;
import org.heapsampler.pprof.PprofException;
import org.heapsampler.pprof.PprofScanner;

/**
 * Reads a profile's rows one at a time, for programs that cannot spare the heap to hold them all.
 * It keeps the compressed bytes and the frames. Not safe for use by several threads.
 */
public final class ProfileScanner {
  private final PprofScanner scanner;
  private final RowContext context;
  private final Profile header;

  /**
   * Reads all but the rows of a pprof profile, gzipped or not. The array is not copied.
   *
   * @throws ProfileFormatException if the bytes are not such a profile
   */
  public ProfileScanner(byte[] bytes) throws IOException {
    try {
      this.scanner = new PprofScanner(bytes);
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
    Message tables = scanner.withoutSamples();
    this.context = new RowContext(tables);
    this.header = context.profileWithRowsOf(tables);
  }

  /** Returns the profile without its rows. */
  public Profile header() {
    return header;
  }

  /** Reads the rows anew, in order. */
  public void forEachRow(Consumer<Row> action) throws IOException {
    try {
      scanner.forEachSample(sample -> action.accept(new Row(context, sample)));
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
  }
}
