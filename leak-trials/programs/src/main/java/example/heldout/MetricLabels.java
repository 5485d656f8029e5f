// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** Metrics are labelled with the raw path, so each order number gets a histogram of its own. */
final class MetricLabels {
  static final class Registry {
    // holder: Registry\.families
    final Map<String, Map<String, long[]>> families = new HashMap<>();

    void observe(String family, String path, int bucket) {
      Map<String, long[]> series = families.computeIfAbsent(family, _ -> new HashMap<>());
      long[] histogram = series.computeIfAbsent(path, _ -> new long[32]); // leak
      histogram[bucket]++;
    }
  }

  static final Registry registry = new Registry();

  public static void main(String[] args) {
    List<String> families = List.of("duration", "request_size", "response_size");
    long order = 1_000_000;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 50; i++) {
        String path = "/api/orders/" + order++; // leak
        for (String family : families) {
          registry.observe(family, path, i % 32);
          registry.observe(family, "/health", 0);
        }
        traffic.leaked(1000);
      }
    }
  }
}
