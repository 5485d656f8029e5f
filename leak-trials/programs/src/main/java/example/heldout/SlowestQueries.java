// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A profiler keeps the plans of the slowest queries so far, and replaces ever fewer of them. */
final class SlowestQueries {
  static final class Query {
    final double millis;
    final char[] plan = new char[3000];

    Query(double millis) {
      this.millis = millis;
    }
  }

  static final Queue<Query> slowest =
      new PriorityQueue<>(Comparator.comparingDouble(query -> query.millis));

  public static void main(String[] args) {
    Random random = new Random(13);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 30; i++) {
        slowest.add(new Query(20 * random.nextExponential()));
        if (slowest.size() > 8000) {
          slowest.remove();
        }
      }
    }
  }
}
