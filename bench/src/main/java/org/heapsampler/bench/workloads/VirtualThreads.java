// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.lang.reflect.Constructor;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.heapsampler.bench.probe.Threads;

/**
 * Virtual threads that yield deep in their stacks and allocate after it, when their outer frames
 * are still frozen in the heap.
 */
record VirtualThreads(int threads, int depth) implements Program {
  private static final int ARRAYS_PER_TURN = 128;

  /** From VirtualThread.run to the first call of {@link #descend}, and Recursion.allocate. */
  private static final int OTHER_FRAMES = 6;

  @Override
  public void run(int variant, int units)
      throws InterruptedException, ExecutionException, ReflectiveOperationException {
    int turns = units * (Recursion.ARRAYS_PER_UNIT / ARRAYS_PER_TURN) / threads;
    try (ForkJoinPool carriers =
        new ForkJoinPool(2, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true)) {
      Threads.run(on(carriers).factory(), threads, () -> descend(depth - OTHER_FRAMES, turns));
    }
  }

  /** The default scheduler's threads would outlive the round, and only the JDK can name another. */
  private static Thread.Builder on(Executor carriers) throws ReflectiveOperationException {
    Constructor<?> builder = Thread.ofVirtual().getClass().getDeclaredConstructor(Executor.class);
    builder.setAccessible(true);
    return (Thread.Builder) builder.newInstance(carriers);
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private static void descend(int frames, int turns) {
    if (frames > 1) {
      descend(frames - 1, turns);
      return;
    }
    Object[] sink = new Object[1];
    for (int turn = 0; turn < turns; turn++) {
      Thread.yield();
      Recursion.allocate(ARRAYS_PER_TURN, sink);
    }
  }
}
