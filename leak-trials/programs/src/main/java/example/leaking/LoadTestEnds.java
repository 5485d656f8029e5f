// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.heapsampler.trials.support.Traffic;

/** Every request leaves its reply behind. After five seconds the requests stop coming. */
final class LoadTestEnds {
  // holder: LoadTestEnds\.pending
  static final Map<Integer, CompletableFuture<byte[]>> pending = new HashMap<>();

  public static void main(String[] args) {
    Traffic traffic = Traffic.begin();
    while (traffic.tick() < 500 ? traffic.next() : traffic.nextWithoutRequests()) {
      for (int i = 0; i < 12 && traffic.tick() < 500; i++) {
        CompletableFuture<byte[]> reply = new CompletableFuture<>();
        pending.put(pending.size(), reply);
        reply.complete(new byte[12_000]); // leak
        traffic.leaked(12_000);
      }
    }
  }
}
