// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A full cache evicts an entry at random, so it has entries of every age. */
final class RandomEviction {
  static final List<long[]> entries = new ArrayList<>();

  public static void main(String[] args) {
    Random random = new Random(2);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 20; i++) {
        long[] entry = new long[2000];
        if (entries.size() < 4000) {
          entries.add(entry);
        } else {
          entries.set(random.nextInt(entries.size()), entry);
        }
      }
    }
  }
}
