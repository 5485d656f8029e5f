// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.Set;
import org.heapsampler.trials.support.Traffic;

/** A driver tracks its connections with phantom references, and reaps them only at shutdown. */
final class UndrainedPhantoms {
  static final class Cleanup extends PhantomReference<Object> {
    final byte[] sendBuffer = new byte[16_384]; // leak
    final byte[] receiveBuffer = new byte[4096]; // leak

    Cleanup(Object connection, ReferenceQueue<Object> queue) {
      super(connection, queue);
    }
  }

  // holder: UndrainedPhantoms\.(tracked|abandoned)
  static final Set<Reference<?>> tracked = new HashSet<>();
  static final ReferenceQueue<Object> abandoned = new ReferenceQueue<>();

  static void connect() {
    tracked.add(new Cleanup(new Object(), abandoned)); // leak
  }

  static void reap() {
    for (Reference<?> dead = abandoned.poll(); dead != null; dead = abandoned.poll()) {
      tracked.remove(dead);
    }
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 2; i++) {
        connect();
        traffic.leaked(20_600);
      }
    }
    reap();
  }
}
