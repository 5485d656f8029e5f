// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A hashed wheel keeps linked timeouts in its slots, and each is gone within one revolution. */
final class TimerWheel {
  static final class Timeout {
    final byte[] context = new byte[600];
    final Timeout next;

    Timeout(Timeout next) {
      this.next = next;
    }
  }

  static final Timeout[] wheel = new Timeout[400];

  public static void main(String[] args) {
    Random random = new Random(12);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      wheel[traffic.tick() % wheel.length] = null;
      for (int i = 0; i < 300; i++) {
        int slot = (traffic.tick() + random.nextInt(100, wheel.length)) % wheel.length;
        wheel[slot] = new Timeout(wheel[slot]);
      }
    }
  }
}
