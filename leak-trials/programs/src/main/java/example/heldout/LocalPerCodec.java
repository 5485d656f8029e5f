// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.heapsampler.trials.support.Traffic;

/** Each short-lived codec has its own thread-local, whose value keeps the key alive. */
final class LocalPerCodec {
  static final class Scratch {
    final Codec owner;
    final byte[] bytes = new byte[8192]; // leak

    Scratch(Codec owner) {
      this.owner = owner;
    }
  }

  static final class Codec {
    // holder: Codec\.scratch|Thread\.threadLocals|\[thread "encoder-.*"\]
    @SuppressWarnings("ThreadLocalUsage")
    final ThreadLocal<Scratch> scratch = new ThreadLocal<>(); // leak

    void encode() {
      if (scratch.get() == null) { // leak
        scratch.set(new Scratch(this)); // leak
      }
      scratch.get().bytes[0]++;
    }
  }

  static void handle() {
    Codec codec = new Codec(); // leak
    codec.encode();
  }

  public static void main(String[] args) {
    ExecutorService encoders =
        Executors.newFixedThreadPool(3, Thread.ofPlatform().name("encoder-", 1).daemon().factory());
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 7; i++) {
        encoders.execute(LocalPerCodec::handle);
        traffic.leaked(8300);
      }
    }
    encoders.shutdownNow();
  }
}
