// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

/** Takes a census of this JVM. */
public final class Census {
  private Census() {}

  /** Checks that it is whole, and that each row's stack says what its labels do. */
  public static Profile take() {
    Profile census = Profile.parseDump(Commands.census("file=-"));
    Check.equal("complete", census.comments().text("paths"), "paths");
    for (Row row : census.rows().list()) {
      String labels = row.label("path") + " -> " + row.label("class");
      Check.equal(labels, String.join(" -> ", row.names().reversed()), "stack");
      Check.equal(row.stack().size() - 1, row.label("path_objects").split(" ", -1).length, labels);
    }
    return census;
  }
}
