// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.heapsampler.bench.probe.Threads;

/**
 * Threads that all at once allocate small arrays at the bottom of a recursion.
 *
 * @param steps of arithmetic after each sixteen arrays
 */
record Recursion(int threads, int depth, int steps) implements Program {
  /**
   * Two threads that do nothing but allocate wait for the memory that they share. Part of a sample
   * is then done during that wait, and seems to be free. With this much other work, they do not
   * wait.
   */
  static final int STEPS_TO_SPARE_MEMORY = 250;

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

  private void descend(int frames, int arrays, Object[] sink) {
    if (frames > 1) {
      descend(frames - 1, arrays, sink);
    } else if (steps == 0) {
      allocate(arrays, sink);
    } else {
      allocateAndCompute(arrays, sink);
    }
  }

  private void allocateAndCompute(int arrays, Object[] sink) {
    int state = arrays;
    for (int i = 0; i < arrays; i++) {
      byte[] array = new byte[ARRAY_BYTES - 16];
      for (int step = i % 16 == 0 ? steps : 0; step > 0; step--) {
        state = (state ^ (state >>> 7)) * 0x2545F491;
      }
      array[0] = (byte) state;
      sink[i & (sink.length - 1)] = array;
    }
  }

  /** Stores each array, so that the compiler cannot remove its allocation. */
  static void allocate(int arrays, Object[] sink) {
    for (int i = 0; i < arrays; i++) {
      sink[i & (sink.length - 1)] = new byte[ARRAY_BYTES - 16];
    }
  }
}
