// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.List;
import org.heapsampler.api.Frame;
import org.heapsampler.api.ProfileStream;

/**
 * The frames of one dump, by the ids of their locations. They are on disk, since a program may have
 * any number of methods. The VM counts its ids from 1, so they serve as indices.
 */
final class DiskTables implements ProfileStream.Tables, Closeable {
  // The ids of the two frames that the agent adds.
  static final int FOLDED = 0;
  static final int TRUNCATED = -1;

  /** A page repeats a name many times, so its length must have a limit. */
  static final int MAX_NAME_CHARS = 1000;

  private static final Frame FOLDED_FRAME = new Frame("[folded]", "", "", 0, 1);
  private static final Frame TRUNCATED_FRAME = new Frame("[truncated]", "", "", 0, 2);
  private static final int STRINGS_PER_FUNCTION = 3;

  /** Apart from the rest of a location, since these alone are read for each frame of each row. */
  private final CachedFile addresses;

  /** Of each location: its function's id in the upper half, and its line in the lower. */
  private final CachedFile lines;

  /** Of each function: the indices of its name, its system name and its file. */
  private final CachedFile functions;

  /** Where each string ends in {@link #text}, which is where the next begins. */
  private final CachedFile stringEnds;

  private final CachedFile text;
  private final List<String> strings = new Strings();

  DiskTables(int cacheBytes) {
    addresses = new CachedFile(cacheBytes);
    lines = new CachedFile(cacheBytes);
    functions = new CachedFile(cacheBytes);
    stringEnds = new CachedFile(cacheBytes);
    text = new CachedFile(cacheBytes);
  }

  @Override
  public List<String> strings() {
    return strings;
  }

  @Override
  public void addFunction(long id, long name, long systemName, long file) throws IOException {
    functions.putLong(id * STRINGS_PER_FUNCTION, name);
    functions.putLong(id * STRINGS_PER_FUNCTION + 1, systemName);
    functions.putLong(id * STRINGS_PER_FUNCTION + 2, file);
  }

  @Override
  public void addLocation(long id, long address, long functionId, int line) throws IOException {
    addresses.putLong(id, address);
    lines.putLong(id, functionId << Integer.SIZE | Integer.toUnsignedLong(line));
  }

  long address(int location) throws IOException {
    return location > FOLDED ? addresses.getLong(location) : frame(location).address();
  }

  Frame frame(int location) throws IOException {
    if (location <= FOLDED) {
      return location == FOLDED ? FOLDED_FRAME : TRUNCATED_FRAME;
    }
    long line = lines.getLong(location);
    long first = (line >>> Integer.SIZE) * STRINGS_PER_FUNCTION;
    return new Frame(
        shortened(string(functions.getLong(first))),
        string(functions.getLong(first + 1)),
        shortened(string(functions.getLong(first + 2))),
        (int) line,
        address(location));
  }

  private static String shortened(String name) {
    if (name.length() <= MAX_NAME_CHARS) {
      return name;
    }
    // The step back ends the name between two characters, also where one takes two chars.
    return name.substring(0, name.offsetByCodePoints(MAX_NAME_CHARS, -1)) + "…";
  }

  private String string(long index) throws IOException {
    long start = startOf(index);
    return new String(text.get(start, (int) (stringEnds.getLong(index) - start)), UTF_8);
  }

  private long startOf(long index) throws IOException {
    return index == 0 ? 0 : stringEnds.getLong(index - 1);
  }

  @Override
  public void close() throws IOException {
    try (addresses;
        lines;
        functions;
        stringEnds) {
      text.close();
    }
  }

  private final class Strings extends AbstractList<String> {
    private int size;

    @Override
    public int size() {
      return size;
    }

    @Override
    public String get(int index) {
      try {
        return string(index);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public boolean add(String string) {
      try {
        byte[] bytes = string.getBytes(UTF_8);
        long start = startOf(size);
        text.put(start, bytes);
        stringEnds.putLong(size++, start + bytes.length);
        return true;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
