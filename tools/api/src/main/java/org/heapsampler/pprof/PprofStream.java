// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.heapsampler.profile.Label;

/** Reads a profile of any size in a fixed amount of heap, by giving its tables away. */
public final class PprofStream {
  /** Receives the samples. */
  public interface Action {
    /** Takes a sample, which is valid only during this call. */
    void accept(Current sample) throws IOException;
  }

  /** The sample that is being read. What its methods return is the caller's to keep. */
  public final class Current {
    private final SampleFields fields;

    private Current(SampleFields fields) {
      this.fields = fields;
    }

    /** Returns the stack, innermost location first. */
    public int[] locationIds() throws PprofException {
      return fields.locationIds.toInts();
    }

    /** Returns one value for each type of the schema. */
    public long[] values() throws PprofException {
      assembler.requireAllValues(fields.values.size());
      return fields.values.toArray();
    }

    /** Returns the labels. That reads their strings from the store, which may be slow. */
    public List<Label> labels() throws PprofException {
      return assembler.labelsOf(fields.labels.toArray());
    }
  }

  private final Assembler assembler;

  /** Reads all but the samples, and closes the stream. */
  public PprofStream(InputStream in, TableStore tables) throws IOException {
    this.assembler = PprofReader.read(in, decoder -> decoder.streamTables(tables));
  }

  /** Returns the profile without its samples and frames. */
  public Message withoutSamples() {
    return assembler.withoutSamples();
  }

  /** Reads the samples from another stream of the same bytes, and closes it. */
  public void forEachSample(InputStream in, Action action) throws IOException {
    PprofReader.read(
        in,
        decoder -> {
          decoder.streamSamples(fields -> action.accept(new Current(fields)));
          return this;
        });
  }
}
