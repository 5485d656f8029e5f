// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Reads a profile's rows one at a time, for programs that cannot spare the heap to hold them all.
 * It keeps the compressed bytes and the frames. Not safe for use by several threads.
 */
public final class ProfileScanner {
  private final byte[] bytes;
  private final ProfileAssembler tables;
  private final Profile header;

  /**
   * Reads all but the rows of a pprof heap profile, gzipped or not. The array is not copied.
   *
   * @throws ProfileFormatException if the bytes are not such a profile
   */
  public ProfileScanner(byte[] bytes) throws IOException {
    this.bytes = bytes;
    this.tables = ProfileInput.read(new ByteArrayInputStream(bytes), PprofDecoder::readTables);
    this.header = tables.assemble();
  }

  /** Returns the profile without its rows. */
  public Profile header() {
    return header;
  }

  /** Reads the rows anew, in order. */
  public void forEachRow(Consumer<Row> action) throws IOException {
    ProfileInput.read(
        new ByteArrayInputStream(bytes),
        decoder -> {
          decoder.readRows(tables, action);
          return this;
        });
  }
}
