// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.heapsampler.trials.support.Traffic;

/** Each worker of a fixed pool keeps a thread-local buffer that doubles up to the largest reply. */
final class WorkerScratch {
  static final ThreadLocal<byte[]> SCRATCH = ThreadLocal.withInitial(() -> new byte[4096]);

  static void render(int size) {
    while (SCRATCH.get().length < size) {
      SCRATCH.set(new byte[2 * SCRATCH.get().length]);
    }
    SCRATCH.get()[size - 1]++;
  }

  public static void main(String[] args) {
    Random random = new Random(11);
    ExecutorService workers = Executors.newFixedThreadPool(24);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 4; i++) {
        int size = 1 << (8 + random.nextInt(14));
        workers.execute(() -> render(size));
      }
    }
    workers.shutdownNow();
  }
}
