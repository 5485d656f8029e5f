// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What one holder has in each census of a series.
 *
 * @param choice its heaviest path in the last census that has it
 * @param classes for each census, what it has of each class
 */
record Holding(Holders.Choice choice, boolean isApplications, List<Map<String, Amount>> classes) {
  /** The JDK and libraries fill tables of this size as they warm up. */
  static final long LEAST_GROWTH = 1 << 20;

  /** This is four times what a census merges, so it is no effect of that. */
  static final long LEAST_APPLICATION_GROWTH = 256 << 10;

  String name() {
    return choice.name();
  }

  boolean isSoft() {
    return name().endsWith(HeapPath.SOFT_REFERENCE);
  }

  /** Returns whether this and another holder are fields of one class of a library. */
  boolean isBeside(String holder) {
    return !isApplications
        && !name().contains("[")
        && !holder.contains("[")
        && holder.startsWith(name().substring(0, name().lastIndexOf('.') + 1));
  }

  Amount at(int census) {
    return classes.get(census).values().stream().reduce(Amount.NONE, Amount::plus);
  }

  long growth(int from, int to) {
    return at(to).memory() - at(from).memory();
  }

  long memoryOf(String className, int census) {
    return classes.get(census).getOrDefault(className, Amount.NONE).memory();
  }

  /** A full cache's bytes wander a little as its entries are replaced, but their number stays. */
  boolean hasGrown(int from, int to) {
    long growth = growth(from, to);
    if (growth < (isApplications ? LEAST_APPLICATION_GROWTH : LEAST_GROWTH)) {
      return false;
    }
    Amount before = at(from);
    double part = (double) growth / Math.max(before.memory(), 1);
    return part >= 0.05 || at(to).objects() - before.objects() >= 0.1 * part * before.objects() + 1;
  }

  /** Returns its classes in one census, largest first. */
  List<String> classNames(int census) {
    return classes.get(census).entrySet().stream()
        .sorted(
            Comparator.comparingLong((Map.Entry<String, Amount> each) -> -each.getValue().memory())
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .toList();
  }

  Suspect.Holder describe() {
    return Suspects.holder(choice);
  }
}
