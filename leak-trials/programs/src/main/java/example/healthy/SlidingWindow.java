// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.heapsampler.trials.support.Traffic;

/** Keeps the readings of the last three seconds. */
final class SlidingWindow {
  static final NavigableMap<Integer, double[]> window = new TreeMap<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      window.put(traffic.tick(), new double[25_000]);
      window.headMap(traffic.tick() - 300).clear();
    }
  }
}
