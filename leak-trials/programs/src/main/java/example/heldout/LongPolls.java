// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.heapsampler.trials.support.Traffic;

/** Every long poll parks a virtual thread with a buffer, until it times out three seconds later. */
final class LongPolls {
  static final Map<Long, byte[]> waiting = new ConcurrentHashMap<>();
  static final CountDownLatch news = new CountDownLatch(1);

  static void poll(long client) {
    waiting.put(client, new byte[40_000]);
    try {
      var _ = news.await(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      waiting.remove(client);
    }
  }

  public static void main(String[] args) {
    long clients = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 4; i++) {
        long client = clients++;
        Thread.startVirtualThread(() -> poll(client));
      }
    }
    news.countDown();
  }
}
