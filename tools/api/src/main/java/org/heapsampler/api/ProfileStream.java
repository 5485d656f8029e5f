// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.ToLongFunction;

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
  public interface Tables {
    /** Returns the list to which the strings are added, and from which a few are then read. */
    List<String> strings();

    /** Takes a function. All but its id are indices of strings. */
    void addFunction(long id, long name, long systemName, long file) throws IOException;

    /** Takes a location, which is one frame. */
    void addLocation(long id, long address, long functionId, int line) throws IOException;
  }

  /** Receives the rows, without their labels. */
  public interface RowAction {
    /** Takes a row. The stack has its innermost location first, and is the caller's to keep. */
    void accept(int[] locationIds, ToLongFunction<SampleType> values) throws IOException;
  }

  private final Source source;
  private final ProfileAssembler columns;
  private final Profile header;

  /**
   * Reads all but the rows.
   *
   * @throws ProfileFormatException if the source is not a heap profile, or has several frames in
   *     one location, as Go's profiles do
   */
  public ProfileStream(Source source, Tables tables) throws IOException {
    this.source = source;
    this.columns = ProfileInput.read(source.open(), decoder -> decoder.streamTables(tables));
    this.header = columns.assemble();
  }

  /** Returns the profile without its rows and frames. */
  public Profile header() {
    return header;
  }

  /** Reads the rows anew, in order. */
  public void forEachRow(RowAction action) throws IOException {
    ProfileInput.read(
        source.open(),
        decoder -> {
          decoder.streamRows(columns, action);
          return this;
        });
  }
}
