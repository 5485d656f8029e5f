// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.api.Profile;

/**
 * Who holds the heap, by one census. Each object counts under exactly one of the holders.
 *
 * @param holders largest first. A library's holder stands beneath the application's field that
 *     leads to it, if there is one.
 * @param notes whole sentences on how to read it
 */
public record HolderTree(Amount total, List<Node> holders, List<String> notes) {
  /** What to tell a reader wherever a census's holders are shown. */
  public static final String SHARED_OBJECTS =
      "A shared object counts once, for its first holder: static fields before threads, then the shortest path.";

  /**
   * A field, and all that it holds.
   *
   * @param route how the roots reach it, in outline; empty for a root, and for a child
   * @param threads how many threads this one entry stands for, if several; else 0
   * @param classLoaders the same for class loaders
   * @param classes the main ones of what it holds, largest first
   * @param children the main fields beneath it, largest first
   */
  public record Node(
      String name,
      Amount amount,
      List<String> route,
      long threads,
      long classLoaders,
      List<Part> classes,
      List<Node> children) {}

  /** The objects of one class. */
  public record Part(String name, Amount amount) {}

  /**
   * Sorts a census by holder.
   *
   * @throws MissingDataException if the profile is not a census
   */
  public static HolderTree of(Profile census) {
    if (!census.isCensus()) {
      throw new MissingDataException("the profile is not a census");
    }
    Amount total = Amount.of(census);
    return new HolderTree(total, HolderNodes.of(census, total), notes(census, total));
  }

  private static List<String> notes(Profile census, Amount total) {
    List<String> notes = new ArrayList<>();
    if (Censuses.isComplete(census)) {
      notes.add(
          "Of the %s of heap in use, %s is garbage, only weakly held or padding, and is not counted."
              .formatted(
                  Units.bytes(total.bytes() + Censuses.uncountedBytes(census)),
                  Units.bytes(Censuses.uncountedBytes(census))));
    }
    notes.add(SHARED_OBJECTS);
    return List.copyOf(notes);
  }
}
