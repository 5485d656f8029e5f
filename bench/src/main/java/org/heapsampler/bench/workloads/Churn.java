// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.heapsampler.bench.workloads.Blocks.Allocator;

/**
 * Threads that each keep a ring of blocks outside the heap. At the bottom of a recursion they free
 * the oldest block and allocate another, so the frees meet as many addresses as the rings hold.
 */
public final class Churn implements AutoCloseable {
  /** Counted down to the call of {@link Blocks}. The allocator's own frames come on top. */
  public static final int DEPTH = 50;

  /** From Thread.run to the first call of {@link Ring#descend}, and {@link Ring#replace}. */
  private static final int OTHER_FRAMES = 10;

  /** Many short descents, so that all frames are compiled in the ordinary way. */
  public static final int BLOCKS_PER_DESCENT = 512;

  /** A thread lasts as long as its ring, since a confined arena belongs to one. */
  private static final class Ring {
    final ExecutorService thread = Executors.newSingleThreadExecutor();
    final Blocks blocks;
    final int slots;
    final int bytes;
    int oldest;

    Ring(Allocator allocator, int slots, int bytes) {
      this.blocks = allocator.slots(slots);
      this.slots = slots;
      this.bytes = bytes;
    }

    void fill() {
      for (int slot = 0; slot < slots; slot++) {
        blocks.allocate(slot, bytes);
      }
    }

    void churn(int descents) {
      for (int i = 0; i < descents; i++) {
        descend(DEPTH - OTHER_FRAMES);
      }
    }

    void descend(int frames) {
      if (frames > 1) {
        descend(frames - 1);
      } else {
        replace();
      }
    }

    void replace() {
      int slot = oldest;
      for (int i = 0; i < BLOCKS_PER_DESCENT; i++) {
        blocks.free(slot);
        blocks.allocate(slot, bytes);
        slot = slot + 1 == slots ? 0 : slot + 1;
      }
      oldest = slot;
    }

    void empty() {
      for (int slot = 0; slot < slots; slot++) {
        blocks.free(slot);
      }
    }
  }

  private final List<Ring> rings = new ArrayList<>();

  /** Allocates so many blocks, shared out among the threads. */
  public Churn(Allocator allocator, int bytes, int threads, int blocks) {
    for (int i = 0; i < threads; i++) {
      rings.add(new Ring(allocator, blocks / threads, bytes));
    }
    onAllThreads(Ring::fill);
  }

  /** Lets each thread descend so often, and returns how many blocks were replaced in all. */
  public long run(int descents) {
    onAllThreads(ring -> ring.churn(descents));
    return (long) rings.size() * descents * BLOCKS_PER_DESCENT;
  }

  @Override
  public void close() {
    onAllThreads(Ring::empty);
    rings.forEach(ring -> ring.thread.close());
  }

  private void onAllThreads(Consumer<Ring> work) {
    List<Future<?>> tasks = new ArrayList<>();
    rings.forEach(ring -> tasks.add(ring.thread.submit(() -> work.accept(ring))));
    try {
      for (Future<?> task : tasks) {
        task.get();
      }
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
