// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the heaviest stacks of a stream in bounded memory: it holds little more than could get a
 * row. When it is full it forgets the lighter ones, so a weight may come out too low. That affects
 * which stacks are shown, never a value.
 */
final class HeaviestStacks {
  /** How far it fills beyond what is wanted. With less, it would have to sort more often. */
  private static final double SLACK = 1.5;

  record Weighted(Stack stack, long weight) {}

  private final Budget.Limit wanted;
  private final Map<Long, Weighted> candidates = new HashMap<>();
  private int rowBytes;

  HeaviestStacks(Budget.Limit wanted) {
    this.wanted = wanted;
  }

  void add(Stack stack, long weight) {
    if (weight <= 0) {
      return;
    }
    Weighted known = candidates.get(stack.key());
    if (known != null) {
      candidates.put(stack.key(), new Weighted(known.stack(), known.weight() + weight));
      return;
    }
    keep(new Weighted(stack, weight));
    if (holds(SLACK)) {
      List<Weighted> all = heaviestFirst();
      candidates.clear();
      rowBytes = 0;
      for (int i = 0; !holds(1); i++) {
        keep(all.get(i));
      }
    }
  }

  List<Weighted> heaviestFirst() {
    return candidates.values().stream()
        .sorted(Comparator.comparingLong(Weighted::weight).reversed())
        .toList();
  }

  private void keep(Weighted candidate) {
    candidates.put(candidate.stack().key(), candidate);
    rowBytes += Budget.rowBytes(candidate.stack());
  }

  private boolean holds(double timesWanted) {
    return candidates.size() >= wanted.rows() * timesWanted
        || rowBytes >= wanted.bytes() * timesWanted;
  }
}
