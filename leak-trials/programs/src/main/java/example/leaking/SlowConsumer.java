// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.heapsampler.trials.support.Traffic;

/** Ten events arrive for every six that are shipped, so even the oldest ones do leave. */
final class SlowConsumer {
  // holder: SlowConsumer\.outbox
  static final Queue<ByteBuffer> outbox = new ConcurrentLinkedQueue<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 10; i++) {
        outbox.add(ByteBuffer.allocate(24_000)); // leak
      }
      for (int i = 0; i < 6; i++) {
        outbox.remove();
      }
      traffic.leaked(4 * 24_000);
    }
  }
}
