// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** Replaces its whole routing table every second and a half. */
final class PeriodicReload {
  static volatile List<String> routes = List.of();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 150 == 0) {
        List<String> fresh = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) {
          fresh.add(i + " via gateway".repeat(80));
        }
        routes = fresh;
      }
    }
  }
}
