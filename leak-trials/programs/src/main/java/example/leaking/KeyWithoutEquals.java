// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.HashMap;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** There are twenty queries, but their keys have no equals, so the cache never hits. */
final class KeyWithoutEquals {
  static final class Query {
    final int table;

    Query(int table) {
      this.table = table;
    }
  }

  // holder: KeyWithoutEquals\.plans
  static final Map<Query, double[]> plans = new HashMap<>();

  static double[] plan(Query query) {
    return new double[500 + 10 * query.table]; // leak
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int table = 0; table < 20; table++) {
        double[] costs = plans.computeIfAbsent(new Query(table), KeyWithoutEquals::plan);
        traffic.leaked(8L * costs.length);
      }
    }
  }
}
