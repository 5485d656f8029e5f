// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * A clock for one thread that stands still while Linux makes that thread wait for a core. It runs
 * while the thread works or waits for a lock, which is the time that the JVM is to blame for.
 * Reading it allocates nothing.
 */
public final class StallClock implements AutoCloseable {
  private final RandomAccessFile statistics =
      new RandomAccessFile("/proc/thread-self/schedstat", "r");
  private final byte[] line = new byte[128];

  /** Makes the clock of the calling thread. */
  public StallClock() throws IOException {}

  public long nanos() throws IOException {
    while (true) {
      long waited = nanosWaitedForACore();
      long now = System.nanoTime();
      // Had this thread lost its core between the two, they would be of different moments.
      if (nanosWaitedForACore() == waited) {
        return now - waited;
      }
    }
  }

  /** The file has three numbers, and this is the second. */
  private long nanosWaitedForACore() throws IOException {
    statistics.seek(0);
    int length = statistics.read(line);
    int field = 0;
    long nanos = 0;
    for (int i = 0; i < length; i++) {
      if (line[i] == ' ') {
        field++;
      } else if (field == 1) {
        nanos = 10 * nanos + line[i] - '0';
      }
    }
    return nanos;
  }

  @Override
  public void close() throws IOException {
    statistics.close();
  }
}
