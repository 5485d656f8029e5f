// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import org.heapsampler.bench.probe.Threads;

/** One recording of one profiler, from its start. */
public interface Session extends AutoCloseable {
  /** Runs {@code work} only if this profiler is dearer at the start of a recording than later. */
  default void settle(Threads.Work work) throws Exception {}

  /** Ends the sampling. Call it before reading. */
  void stop() throws IOException;

  /** The samples that were really taken. */
  long samples() throws IOException;

  /** The profiler's estimate of the bytes allocated in arrays of this kind. */
  double bytes(ArrayKind kind) throws IOException;

  /** Its estimate of the bytes of this kind that the last full collection left; NaN if none. */
  double liveBytes(ArrayKind kind) throws IOException;

  /** Frees what the recording holds. */
  @Override
  void close() throws IOException;
}
