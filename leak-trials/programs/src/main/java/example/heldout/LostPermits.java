// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.lang.ref.Reference;
import java.util.concurrent.Semaphore;
import org.heapsampler.trials.support.Traffic;

/** Failed exports keep their permits, so later virtual threads wait forever with their bodies. */
final class LostPermits {
  // holder: LostPermits\.permits|\[thread "export.*"\]
  static final Semaphore permits = new Semaphore(20);

  // The fence only keeps the body alive during the wait, which cannot throw.
  @SuppressWarnings("ReachabilityFenceUsage")
  static void export(byte[] body, boolean fails) {
    permits.acquireUninterruptibly();
    Reference.reachabilityFence(body);
    if (!fails) {
      permits.release();
    }
  }

  public static void main(String[] args) {
    Thread.Builder threads = Thread.ofVirtual().name("export-", 0);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 4; i++) {
        boolean fails = i == 0 && traffic.tick() % 5 == 0;
        byte[] body = new byte[18_000]; // leak
        threads.start(() -> export(body, fails)); // leak
        if (traffic.tick() > 95) {
          traffic.leaked(19_000);
        }
      }
    }
  }
}
