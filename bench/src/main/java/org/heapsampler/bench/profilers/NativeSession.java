// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import java.util.List;

/** One recording of memory outside the heap, at one sample in 512 KiB, which follows frees. */
public interface NativeSession extends AutoCloseable {
  /**
   * Memory that was not freed.
   *
   * @param methods of its stack, as {@code a.b.C.m}
   */
  record Live(List<String> methods, double bytes) {}

  /** The profilers that can make one. */
  enum Tool {
    OURS,
    ASYNC;

    public NativeSession start() throws IOException {
      return this == OURS
          ? new NativeSamplerSession(SamplerSession.DEFAULT_RATE)
          : new NativememSession();
    }

    public String title() {
      return (this == OURS ? Profiler.OURS : Profiler.ASYNC).title();
    }
  }

  /** The allocations that were really sampled so far. */
  long samples();

  /** Ends the sampling, writes the file that tells what is live, and returns its size. */
  long finish() throws IOException;

  /** Reads that file. */
  List<Live> live() throws IOException;

  @Override
  void close() throws IOException;
}
