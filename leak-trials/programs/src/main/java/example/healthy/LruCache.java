// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.LinkedHashMap;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A cache of 60 MB that drops its least recently used entry. Some keys are much more popular. */
final class LruCache {
  static final LinkedHashMap<Integer, byte[]> cache = new LinkedHashMap<>(16, 0.75f, true);

  public static void main(String[] args) {
    Random random = new Random(1);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 30; i++) {
        int key = random.nextInt(random.nextBoolean() ? 500 : 100_000);
        cache.computeIfAbsent(key, _ -> new byte[20_000]);
        if (cache.size() > 3000) {
          cache.pollFirstEntry();
        }
      }
    }
  }
}
