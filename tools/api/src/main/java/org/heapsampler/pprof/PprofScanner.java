// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.function.Consumer;

/** Reads the samples one at a time, and keeps only the profile's bytes, frames and strings. */
public final class PprofScanner {
  private final byte[] bytes;
  private final Assembler tables;

  /** Reads all but the samples. The array is not copied. */
  public PprofScanner(byte[] bytes) throws IOException {
    this.bytes = bytes;
    this.tables = PprofReader.read(new ByteArrayInputStream(bytes), PprofDecoder::readTables);
  }

  /** Returns the profile without its samples. */
  public Message withoutSamples() {
    return tables.withoutSamples();
  }

  /** Reads the samples anew, in order. */
  public void forEachSample(Consumer<Sample> action) throws IOException {
    PprofReader.read(
        new ByteArrayInputStream(bytes),
        decoder -> {
          decoder.readSamples(fields -> action.accept(tables.passingSampleOf(fields)));
          return this;
        });
  }
}
