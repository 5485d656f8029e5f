// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.ArrayDeque;
import java.util.Deque;
import org.heapsampler.trials.support.Traffic;

/** A backlog builds up during a rush of three seconds, and is worked off slowly afterwards. */
final class SpikeDrains {
  static final Deque<char[]> backlog = new ArrayDeque<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      boolean rush = traffic.tick() >= 100 && traffic.tick() < 400;
      for (int i = 0; i < (rush ? 20 : 4); i++) {
        backlog.add(new char[10_000]);
      }
      for (int i = 0; i < 10; i++) {
        backlog.poll();
      }
    }
  }
}
