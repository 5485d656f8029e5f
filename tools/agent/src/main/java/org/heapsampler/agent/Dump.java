// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileStream;

/** A profile from the VM, as stacks and counts. It is read from disk anew for each pass. */
final class Dump {
  interface RowAction {
    void accept(Stack stack, Counts counts) throws IOException;
  }

  private final ProfileStream stream;
  private final DiskTables tables;

  /** Fills the tables, which stay the caller's to close. */
  Dump(ProfileStream.Source source, DiskTables tables) throws IOException {
    this.stream = new ProfileStream(source, tables);
    this.tables = tables;
  }

  /** Returns the rate, the time and the comments. */
  Profile header() {
    return stream.header();
  }

  DiskTables tables() {
    return tables;
  }

  void forEachRow(RowAction action) throws IOException {
    stream.forEachRow(
        (locations, values) -> action.accept(Stack.of(locations, tables), Counts.of(values)));
  }
}
