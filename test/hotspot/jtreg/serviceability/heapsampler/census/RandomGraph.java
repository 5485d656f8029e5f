// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * A heap in which three static fields share most of their objects, and a plain model of which field
 * each counts for.
 */
final class RandomGraph {
  private static final int OBJECTS = 100_000;
  private static final int WIDEST_NARROW_ARRAY = 16;

  static Object first;
  static Object second;
  static Object third;

  static final class Fork {
    Object left;
    Object right;
  }

  private record Reached(Object object, String root) {}

  private RandomGraph() {}

  static void build(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Object[] all = new Object[OBJECTS];
    for (int i = 0; i < OBJECTS; i++) {
      int kind = random.nextInt(1000);
      all[i] =
          kind < 400
              ? new byte[8]
              : kind < 900
                  ? new Fork()
                  : new Object[kind < 999 ? random.nextInt(24) : random.nextInt(3000)];
    }
    for (Object object : all) {
      if (object instanceof Fork fork) {
        fork.left = all[random.nextInt(OBJECTS)];
        fork.right = all[random.nextInt(OBJECTS)];
      } else if (object instanceof Object[] array) {
        for (int i = 0; i < array.length; i++) {
          array[i] = random.nextInt(4) == 0 ? null : all[random.nextInt(OBJECTS)];
        }
      }
    }
    first = someOf(all, random);
    second = someOf(all, random);
    third = someOf(all, random);
  }

  /** It is so long that the root is never too light to be named. */
  private static Object[] someOf(Object[] all, SplittableRandom random) {
    Object[] some = new Object[1000];
    for (int i = 0; i < 10; i++) {
      some[i] = all[random.nextInt(OBJECTS)];
    }
    return some;
  }

  static void clear() {
    first = null;
    second = null;
    third = null;
  }

  /** Breadth first; at each distance, wide arrays come after the other objects. */
  static Map<String, Long> objectsByRoot() {
    Map<String, Long> counts = new TreeMap<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Reached> level =
        List.of(
            new Reached(first, "RandomGraph.first"),
            new Reached(second, "RandomGraph.second"),
            new Reached(third, "RandomGraph.third"));
    while (!level.isEmpty()) {
      List<Reached> next = new ArrayList<>();
      for (boolean wide : new boolean[] {false, true}) {
        for (Reached reached : level) {
          Object[] targets = targetsOf(reached.object());
          if (wide == (targets.length > WIDEST_NARROW_ARRAY)) {
            counts.merge(reached.root(), 1L, Long::sum);
            for (Object target : targets) {
              if (target != null && seen.add(target)) {
                next.add(new Reached(target, reached.root()));
              }
            }
          }
        }
      }
      level = next;
    }
    return counts;
  }

  private static Object[] targetsOf(Object object) {
    return switch (object) {
      case Fork fork -> new Object[] {fork.left, fork.right};
      case Object[] array -> array;
      default -> new Object[0];
    };
  }
}
