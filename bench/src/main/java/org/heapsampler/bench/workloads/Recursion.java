// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.heapsampler.bench.probe.Threads;

/** Threads that all at once allocate small arrays at the bottom of a recursion. */
record Recursion(int threads, int depth) implements Program {
  static final int ARRAY_BYTES = 128;
  static final int ARRAYS_PER_UNIT = 16 * 1024 * 1024 / ARRAY_BYTES;

  /** So that starting a thread is not most of its work. */
  private static final int LEAST_ARRAYS_PER_THREAD = 4096;

  /** From Thread.run to the first call of {@link #descend}, and {@link #allocate}. */
  private static final int OTHER_FRAMES = 5;

  /** Many short descents, so that all frames are compiled in the ordinary way. */
  private static final int ARRAYS_PER_DESCENT = 512;

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    long arraysEach = (long) units * Math.max(ARRAYS_PER_UNIT / threads, LEAST_ARRAYS_PER_THREAD);
    CountDownLatch starting = new CountDownLatch(threads);
    Threads.run(
        threads,
        () -> {
          starting.countDown();
          starting.await();
          Object[] sink = new Object[1];
          for (long left = arraysEach; left > 0; left -= ARRAYS_PER_DESCENT) {
            descend(depth - OTHER_FRAMES, (int) Math.min(left, ARRAYS_PER_DESCENT), sink);
          }
        });
  }

  private static void descend(int frames, int arrays, Object[] sink) {
    if (frames > 1) {
      descend(frames - 1, arrays, sink);
    } else {
      allocate(arrays, sink);
    }
  }

  /** Stores each array, so that the compiler cannot remove its allocation. */
  static void allocate(int arrays, Object[] sink) {
    for (int i = 0; i < arrays; i++) {
      sink[i & (sink.length - 1)] = new byte[ARRAY_BYTES - 16];
    }
  }
}
