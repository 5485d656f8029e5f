// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

/** Work that can be repeated exactly. */
public interface Program extends AutoCloseable {
  /**
   * Does {@code units} of work on new threads, so that they start with the TLAB size and sampling
   * interval now in force. The same arguments give the same work; a real program gets other input
   * for another {@code variant}.
   */
  void run(int variant, int units) throws Exception;

  /** Ends any threads that would keep the JVM alive. */
  @Override
  default void close() {}
}
