// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.concurrent.CompletableFuture;
import org.heapsampler.trials.support.Traffic;

/** Each request adds a stage to a future that completes only at shutdown. The JDK links them. */
final class RaceWithShutdown {
  // holder: RaceWithShutdown\.shutdown
  static final CompletableFuture<Void> shutdown = new CompletableFuture<>();

  static void serve() {
    CompletableFuture<Void> _ = shutdown.thenRun(() -> {}); // leak
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 600; i++) {
        serve();
      }
      traffic.leaked(600 * 56);
    }
    shutdown.complete(null);
  }
}
