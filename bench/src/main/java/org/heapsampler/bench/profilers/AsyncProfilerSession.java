// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import one.profiler.AsyncProfiler;
import one.profiler.Counter;

/** async-profiler's {@code alloc} event, gathered in memory, with no native frames. */
final class AsyncProfilerSession implements Session {
  private final AsyncProfiler profiler = AsyncProfiler.getInstance();
  private final int rate;
  private long samples;

  AsyncProfilerSession(int rate, boolean live) throws IOException {
    this.rate = rate;
    profiler.execute(
        "start,alloc="
            + rate
            + ",cstack=no,jstackdepth="
            + Profiler.FRAME_LIMIT
            + (live ? ",live" : ""));
  }

  @Override
  public void stop() {
    // In live mode, stopping counts the live samples again.
    samples = profiler.getSamples();
    profiler.stop();
  }

  @Override
  public long samples() {
    return samples;
  }

  @Override
  public double bytes(ArrayKind kind) {
    return sum(Counter.TOTAL, kind);
  }

  /** Its live profile gives the sampled objects' own sizes, so they are weighted here. */
  @Override
  public double liveBytes(ArrayKind kind) {
    return sum(Counter.SAMPLES, kind) * kind.bytesPerSample(rate);
  }

  /** Each line is a stack that ends in the allocated class, then a space and a number. */
  private double sum(Counter counter, ArrayKind kind) {
    return profiler
        .dumpCollapsed(counter)
        .lines()
        .filter(line -> line.startsWith(kind.className(), line.lastIndexOf(';') + 1))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  /** The next start frees the data. */
  @Override
  public void close() {}
}
