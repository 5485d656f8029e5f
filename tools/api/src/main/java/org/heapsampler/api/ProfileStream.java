// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.ToLongFunction;
import org.heapsampler.pprof.PprofException;
import org.heapsampler.pprof.PprofStream;
import org.heapsampler.pprof.TableStore;
import org.heapsampler.profile.Label;

/**
 * Reads a JVM's profile of any size in a fixed amount of heap. Not safe for use by several threads.
 *
 * <p>In a pprof file, a stack is a list of the ids of locations. A location is a line of a
 * function, and a function's names are indices into a list of strings. These three tables grow with
 * the program, so this class keeps none of them: it hands each entry to the caller, who may store
 * it outside the heap. {@link ProfileScanner} is simpler to use, where the tables fit in the heap.
 */
public final class ProfileStream {
  /** Where the profile's bytes are, gzipped or not. */
  public interface Source {
    /** Returns a new stream from the first byte. */
    InputStream open() throws IOException;
  }

  /** Stores the tables. An entry may come before those that it refers to. */
  public interface Tables extends TableStore {
    /** Returns the list to which the strings are added, and from which some are then read. */
    @Override
    List<String> strings();

    /** Takes a function. All but its id are indices of strings. */
    @Override
    void addFunction(long id, long name, long systemName, long file) throws IOException;

    /** Takes a location, which is one frame. */
    @Override
    void addLocation(long id, long address, long functionId, int line) throws IOException;
  }

  /** Receives the rows with the values of a heap profile, and without their labels. */
  public interface RowAction {
    /** Takes a row. The stack has its innermost location first, and is the caller's to keep. */
    void accept(int[] locationIds, ToLongFunction<SampleType> values) throws IOException;
  }

  /** Receives the rows with all their values and labels. */
  public interface LabelledRowAction {
    /**
     * Takes a row. The stack has its innermost location first, and the values are in the order of
     * the {@linkplain Profile#schema schema}. All three are the caller's to keep.
     */
    void accept(int[] locationIds, long[] values, List<Label> labels) throws IOException;
  }

  private final Source source;
  private final PprofStream stream;
  private final Profile header;

  /**
   * Reads all but the rows.
   *
   * @throws ProfileFormatException if the source is not a profile, or has several frames in one
   *     location, as Go's profiles do
   */
  public ProfileStream(Source source, Tables tables) throws IOException {
    this.source = source;
    try {
      this.stream = new PprofStream(source.open(), tables);
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
    this.header = RowContext.profileOf(stream.withoutSamples());
  }

  /** Returns the profile without its rows and frames. */
  public Profile header() {
    return header;
  }

  /** Reads the rows anew, in order. */
  public void forEachRow(RowAction action) throws IOException {
    int[] columns = SampleType.columnsIn(header.schema());
    forEachSample(
        sample -> {
          long[] values = sample.values();
          action.accept(
              sample.locationIds(),
              type -> columns[type.index()] < 0 ? 0 : values[columns[type.index()]]);
        });
  }

  /** Reads the rows anew, in order. The strings of their labels come from the {@link Tables}. */
  public void forEachLabelledRow(LabelledRowAction action) throws IOException {
    forEachSample(sample -> action.accept(sample.locationIds(), sample.values(), sample.labels()));
  }

  private void forEachSample(PprofStream.Action action) throws IOException {
    try {
      stream.forEachSample(source.open(), action);
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
  }
}
