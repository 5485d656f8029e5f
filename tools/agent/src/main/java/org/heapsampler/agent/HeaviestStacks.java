// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the heaviest stacks of a stream in bounded memory. When it is full it forgets the lighter
 * half, so a weight may come out too low. That affects which stacks are shown, never a value.
 */
final class HeaviestStacks {
  record Weighted(Stack stack, long weight) {}

  private final int wanted;
  private final Map<Long, Weighted> candidates = new HashMap<>();

  HeaviestStacks(int wanted) {
    this.wanted = wanted;
  }

  void add(Stack stack, long weight) {
    if (weight <= 0) {
      return;
    }
    candidates.merge(
        stack.key(),
        new Weighted(stack, weight),
        (known, more) -> new Weighted(known.stack(), known.weight() + more.weight()));
    if (candidates.size() == 2 * wanted) {
      List<Weighted> kept = heaviestFirst();
      candidates.clear();
      kept.forEach(candidate -> candidates.put(candidate.stack().key(), candidate));
    }
  }

  List<Weighted> heaviestFirst() {
    return candidates.values().stream()
        .sorted(Comparator.comparingLong(Weighted::weight).reversed())
        .limit(wanted)
        .toList();
  }
}
