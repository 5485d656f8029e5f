// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.heapsampler.trials.support.Traffic;

/** Compiles each of a fixed set of templates when first asked for it, ever more rarely. */
final class LazyTemplates {
  static final Map<Integer, char[]> compiled = new ConcurrentHashMap<>();

  public static void main(String[] args) {
    Random random = new Random(4);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 20; i++) {
        compiled.computeIfAbsent(random.nextInt(2500), _ -> new char[10_000]);
      }
    }
  }
}
