// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.heapsampler.trials.support.Traffic;

/** The consumer is too slow, but the queue has a limit, and drops what does not fit. */
final class BoundedQueue {
  static final Queue<byte[]> queue = new ArrayBlockingQueue<>(1500);

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 16; i++) {
        queue.offer(new byte[25_000]);
      }
      for (int i = 0; i < 8; i++) {
        queue.poll();
      }
    }
  }
}
