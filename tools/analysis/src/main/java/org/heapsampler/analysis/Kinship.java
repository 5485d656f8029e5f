// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.heapsampler.api.Frame;

/**
 * What it takes to tell whether two suspected piles are one leak.
 *
 * @param calls the application's line that allocated most, and then its callers in the application
 * @param lines how many lines allocated
 * @param isMinor whether it is a mere fragment, or made by a constructor. Such a part serves the
 *     method that it is in, that calls it or that it calls.
 * @param callees for native memory, the methods between that line and the allocation
 */
record Kinship(
    List<Frame> calls,
    long lines,
    Optional<String> holder,
    boolean isApplicationsHolder,
    boolean isSoft,
    boolean isMinor,
    List<String> callees) {
  /** A method that leaks at so many lines is taken to be building one thing. */
  private static final int LINES_OF_ONE_THING = 5;

  static Kinship of(Pile pile, Piles piles, LeakJudge judge) {
    List<Frame> calls = piles.callsOf(pile);
    Optional<String> holder = piles.holderOf(pile).map(Holders.Choice::name);
    return new Kinship(
        calls,
        pile.alive().stream().map(piles::lineOf).distinct().count(),
        holder,
        holder.filter(piles.application()::has).isPresent(),
        pile.isSoft(),
        calls.get(0).method().endsWith(".<init>") || judge.isFragment(pile),
        pile.end().profile().isNative() ? piles.calleesOf(pile) : List.of());
  }

  /** Returns the items in groups of one leak each, which keep the order of the items. */
  static <T> Collection<List<T>> group(List<T> items, Function<T, Kinship> kinship) {
    List<Kinship> parts = items.stream().map(kinship).toList();
    Map<String, Long> linesByMethod =
        parts.stream()
            .collect(
                Collectors.groupingBy(
                    part -> part.method(0), Collectors.summingLong(Kinship::lines)));
    int[] leak = IntStream.range(0, parts.size()).toArray();
    for (int i = 0; i < leak.length; i++) {
      boolean buildsOneThing =
          linesByMethod.getOrDefault(parts.get(i).method(0), 0L) >= LINES_OF_ONE_THING;
      for (int k = 0; k < i; k++) {
        int from = leak[i];
        int to = leak[k];
        if (from != to && parts.get(i).isOneLeakWith(parts.get(k), buildsOneThing)) {
          Arrays.setAll(leak, each -> leak[each] == from ? to : leak[each]);
        }
      }
    }
    return IntStream.range(0, leak.length)
        .boxed()
        .collect(
            Collectors.groupingBy(
                i -> leak[i],
                LinkedHashMap::new,
                Collectors.mapping(items::get, Collectors.toList())))
        .values();
  }

  private boolean isOneLeakWith(Kinship other, boolean buildsOneThing) {
    if (isSoft != other.isSoft) {
      return false;
    }
    if (holder.isPresent() && other.holder.isPresent()) {
      // A library may keep each entry in several maps of its own.
      return calls.get(0).equals(other.calls.get(0))
          && !(isApplicationsHolder && other.isApplicationsHolder);
    }
    boolean isSameMethod = method(0).equals(other.method(0));
    boolean areNeighbours =
        isSameMethod || method(1).equals(other.method(0)) || method(0).equals(other.method(1));
    return calls.contains(other.calls.get(0))
        || other.calls.contains(calls.get(0))
        || (isSameMethod && buildsOneThing)
        || (areNeighbours && (isMinor || other.isMinor))
        || (areNeighbours && (makesWhatIsUsedBy(other) || other.makesWhatIsUsedBy(this)));
  }

  /** An {@code Inflater} and its like take native memory when made, and more when first used. */
  private boolean makesWhatIsUsedBy(Kinship other) {
    return callees.stream()
        .filter(method -> method.endsWith(".<init>") && !other.callees.contains(method))
        .map(constructor -> constructor.substring(0, constructor.lastIndexOf('.') + 1))
        .anyMatch(type -> other.callees.stream().anyMatch(method -> method.startsWith(type)));
  }

  private String method(int level) {
    return level < calls.size() ? calls.get(level).method() : "";
  }
}
