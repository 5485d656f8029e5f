// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Frame;

/**
 * A site whose reachable objects keep accumulating.
 *
 * @param site the innermost line outside the JDK
 * @param classes those that accumulate, largest first
 * @param reachable their bytes
 * @param strong whether the evidence is enough to act on, rather than a hint
 * @param evidence the reasons, each a clause
 * @param births the reachable bytes by the tenth of the recording in which they were born
 * @param stack the one that allocated most of them, innermost frame first
 * @param holder what keeps them alive, if the profile has paths
 * @param pid of the JVM, if the profile names it
 */
public record Suspect(
    String site,
    List<String> classes,
    Estimate reachable,
    boolean strong,
    List<String> evidence,
    List<Long> births,
    List<Frame> stack,
    Optional<Holder> holder,
    Optional<String> pid) {

  /**
   * What keeps objects alive.
   *
   * @param field the element of the path that a person would fix
   * @param path the root, then each link
   */
  public record Holder(String field, List<String> path) {}

  /** Returns the number of different ages: the tenths of the recording that have births. */
  public int ages() {
    return (int) births.stream().filter(bytes -> bytes > 0).count();
  }
}
