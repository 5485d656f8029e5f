// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.HashSet;
import java.util.Set;
import org.heapsampler.trials.support.Traffic;

/** A duplicate filter remembers two generations of message keys, and rotates them when full. */
final class RotatingDedup {
  static Set<String> current = new HashSet<>();
  static Set<String> previous = new HashSet<>();

  static void remember(String key) {
    if (!previous.contains(key) && current.add(key) && current.size() == 100_000) {
      previous = current;
      current = new HashSet<>();
    }
  }

  public static void main(String[] args) {
    String prefix = "region/tenant/stream/".repeat(7);
    long message = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 550; i++) {
        remember(prefix + message++);
      }
    }
  }
}
