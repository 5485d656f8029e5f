// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import java.util.function.Predicate;
import org.heapsampler.api.HeapSampler;
import org.jspecify.annotations.Nullable;

/**
 * Runs a block on the calling thread and counts every object that it allocates. Other threads do
 * not count unless asked for, so tests may run in parallel. Immutable: each option returns a
 * changed copy.
 */
public final class HeapProbe {
  private final HeapSampler sampler;
  private final int warmUpRuns;
  private final @Nullable Predicate<String> otherThreads;

  HeapProbe(HeapSampler sampler, int warmUpRuns, @Nullable Predicate<String> otherThreads) {
    this.sampler = sampler;
    this.warmUpRuns = warmUpRuns;
    this.otherThreads = otherThreads;
  }

  /**
   * Runs the block this many times before the run that counts. One run leaves out the loading of
   * classes and the linking of lambdas.
   */
  public HeapProbe afterWarmUp(int runs) {
    if (runs < 0) {
      throw new IllegalArgumentException("The number of warm-up runs is negative: " + runs);
    }
    return new HeapProbe(sampler, runs, otherThreads);
  }

  /** Also counts what the threads whose names pass allocate while the block runs. */
  public HeapProbe includingThreads(Predicate<String> name) {
    return new HeapProbe(sampler, warmUpRuns, name);
  }

  /** Counts what any thread allocates while the block runs, the JVM's and other tests' too. */
  public HeapProbe includingAllThreads() {
    return includingThreads(name -> true);
  }

  /** Runs the block and returns all that it allocated. Causes no collection. */
  public <E extends Throwable> Tally allocatedBy(Block<E> block) throws E {
    return measure(block, Tally.Kind.ALLOCATED);
  }

  /** Runs the block and returns the objects of its making that outlive a whole-heap collection. */
  public <E extends Throwable> Tally leftAliveBy(Block<E> block) throws E {
    return measure(block, Tally.Kind.LEFT_ALIVE);
  }

  private <E extends Throwable> Tally measure(Block<E> block, Tally.Kind kind) throws E {
    for (int run = 0; run < warmUpRuns; run++) {
      block.run();
    }
    return new Measurement(sampler, kind, otherThreads).of(block);
  }
}
