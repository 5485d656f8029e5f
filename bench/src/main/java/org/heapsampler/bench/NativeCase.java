// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import org.heapsampler.bench.workloads.Blocks.Allocator;
import org.heapsampler.bench.workloads.Churn;

/**
 * One way to allocate and free memory outside the heap.
 *
 * @param crowded whether the sampler follows {@link #LIVE_SAMPLES} other blocks meanwhile
 */
record NativeCase(Allocator allocator, int bytes, int threads, boolean crowded) {
  static final int LIVE_SAMPLES = 100_000;

  /** So few stay in the processor's cache, where a small cost is not lost among the misses. */
  private static final int BLOCKS_PER_THREAD = 16;

  /** So many that their frees reach all parts of the sampler's table of addresses. */
  private static final int BLOCKS_WHEN_CROWDED = 32_768;

  static NativeCase alone(Allocator allocator, int bytes) {
    return new NativeCase(allocator, bytes, 1, false);
  }

  Churn start() {
    int blocks = crowded ? BLOCKS_WHEN_CROWDED : threads * BLOCKS_PER_THREAD;
    return new Churn(allocator, bytes, threads, blocks);
  }

  String title() {
    return allocator.title(bytes)
        + (threads > 1 ? ", " + threads + " threads" : "")
        + (crowded ? ", 100,000 live samples" : "");
  }
}
