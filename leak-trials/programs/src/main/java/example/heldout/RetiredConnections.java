// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** Pooled connections gather prepared statements, and are replaced at their maximum lifetime. */
final class RetiredConnections {
  static final class Connection {
    final List<byte[]> statements = new ArrayList<>();
    final int retireAt;

    Connection(int retireAt) {
      this.retireAt = retireAt;
    }
  }

  static final Connection[] pool = new Connection[20];

  public static void main(String[] args) {
    Random random = new Random(15);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < pool.length; i++) {
        if (pool[i] == null || pool[i].retireAt <= traffic.tick()) {
          pool[i] = new Connection(traffic.tick() + random.nextInt(200, 400));
        }
        pool[i].statements.add(new byte[12_000]);
      }
    }
  }
}
