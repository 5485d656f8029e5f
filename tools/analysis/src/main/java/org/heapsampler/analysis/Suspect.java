// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.heapsampler.api.Frame;

/**
 * One leak: what accumulates under one holder or, with no paths, under one line of the application.
 *
 * @param site the application's line that allocated most of it; the holder if only censuses show it
 * @param sites all such lines, largest first; none if only censuses show it
 * @param classes those that accumulate, largest first; none for native memory
 * @param sources what allocated the native memory, such as {@code libz.so.1}, largest first; none
 *     for the heap
 * @param reachable their bytes or, where censuses show the holder, exactly all that it holds
 * @param confidence how sure it is that this is a leak
 * @param evidence the reasons, each a clause
 * @param advice whole sentences on how to read or to fix it; usually none
 * @param births the reachable bytes by the tenth of the recording in which they were born
 * @param stack the one that allocated most at {@code site}, innermost frame first
 * @param callers the few callers of {@code site} that a person needs
 * @param callees what {@code site} called to allocate, in short, unless it did so itself
 * @param holder what keeps them alive, if the profile has paths
 * @param pid of the JVM, if the profile names it
 */
public record Suspect(
    String site,
    List<Site> sites,
    List<String> classes,
    List<String> sources,
    Estimate reachable,
    Confidence confidence,
    List<String> evidence,
    List<String> advice,
    List<Long> births,
    List<Frame> stack,
    List<Caller> callers,
    Optional<String> callees,
    Optional<Holder> holder,
    Optional<String> pid) {

  /** How sure it is that a suspect is a leak. */
  public enum Confidence {
    /** The evidence is enough to act on. */
    LIKELY,
    /** It is a hint. */
    POSSIBLE,
    /** The objects accumulate, but only soft references hold them, so they go under pressure. */
    SOFT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A line of the application, and the reachable bytes that it allocated. */
  public record Site(String name, long bytes) {}

  /**
   * One entry in the outline of a stack.
   *
   * @param text a frame, or a summary such as {@code 3 frames of org.acme}
   * @param isSummary whether it stands for frames that are left out
   */
  public record Caller(String text, boolean isSummary) {
    @Override
    public String toString() {
      return isSummary ? Outline.FOLDED + " " + text : text;
    }
  }

  /**
   * What keeps objects alive.
   *
   * @param field the element of the path that a person would fix
   * @param path the root, then each link
   * @param outline the few elements that a person needs, with {@code ...} for the rest
   */
  public record Holder(String field, List<String> path, List<String> outline) {
    /** Returns the outline on one line, without packages. */
    public String briefPath() {
      return Names.brief(String.join(HeapPath.ARROW, outline));
    }
  }

  /** Returns this suspect with the same lines, and with what other profiles have shown of it. */
  Suspect with(
      List<String> classNames,
      Estimate size,
      Confidence sureness,
      List<String> reasons,
      Optional<Holder> heldBy) {
    return new Suspect(
        site,
        sites,
        classNames,
        sources,
        size,
        sureness,
        List.copyOf(reasons),
        heldBy.isPresent() ? Cleanup.withoutDoubts(advice) : advice,
        births,
        stack,
        callers,
        callees,
        heldBy,
        pid);
  }

  /** Returns whether it is memory outside the heap. */
  public boolean isNative() {
    return !sources.isEmpty();
  }

  /** Returns whether the evidence is enough to act on, rather than a hint. */
  public boolean strong() {
    return confidence == Confidence.LIKELY;
  }

  /** Returns the number of different ages: the tenths of the recording that have births. */
  public int ages() {
    return (int) births.stream().filter(bytes -> bytes > 0).count();
  }
}
