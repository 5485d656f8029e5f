// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.HashMap;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** Loads an index for the first two and a half seconds, and after that only reads it. */
final class WarmUp {
  static final Map<String, int[]> index = new HashMap<>();

  public static void main(String[] args) {
    long postings = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 40; i++) {
        String term = "term-" + traffic.tick() % 250 + "-" + i;
        postings += index.computeIfAbsent(term, _ -> new int[2000]).length;
      }
    }
    System.out.println(postings + " postings read");
  }
}
