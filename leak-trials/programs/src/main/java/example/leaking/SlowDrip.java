// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.heapsampler.trials.support.Traffic;

/** A lock for each customer is never removed. The whole run leaks less than one sample's worth. */
final class SlowDrip {
  // holder: SlowDrip\.locks
  static final Map<String, Object> locks = new ConcurrentHashMap<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 3; i++) {
        locks.putIfAbsent("customer-" + traffic.tick() + "-" + i, new Object()); // leak
        traffic.leaked(110);
      }
    }
  }
}
