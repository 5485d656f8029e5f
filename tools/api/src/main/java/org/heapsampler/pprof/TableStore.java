// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.io.IOException;
import java.util.List;

/**
 * Stores the tables of a profile for a reader that must not keep them. An entry may come before
 * those that it refers to.
 */
public interface TableStore {
  /** Returns the list to which the strings are added, and from which some are then read. */
  List<String> strings();

  /** Takes a function. All but its id are indices of strings. */
  void addFunction(long id, long name, long systemName, long file) throws IOException;

  /** Takes a location, which is one frame. */
  void addLocation(long id, long address, long functionId, int line) throws IOException;
}
