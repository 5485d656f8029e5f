// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.concurrent.Executors;
import org.heapsampler.trials.support.Traffic;

/** Each client starts a pool of its own and is never closed, so the idle threads pile up. */
final class UnclosedClients {
  // holder: \[thread "pool-.*-thread-.*"\]
  static final ThreadLocal<byte[]> BUFFER = new ThreadLocal<>();

  static void connect() {
    BUFFER.set(new byte[256 * 1024]); // leak
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 4 == 0) {
        Executors.newFixedThreadPool(1).execute(UnclosedClients::connect);
        traffic.leaked(256 * 1024);
      }
    }
    System.exit(0);
  }
}
