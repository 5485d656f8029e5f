// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.List;

/**
 * Times the laps of one thread, without what Linux is to blame for: the time in which it kept that
 * thread from a core, or another thread that may have held a lock. A lap never counts as less than
 * the thread's own CPU time, so no long piece of work can hide. It allocates nothing.
 */
public final class StallClock implements AutoCloseable {
  private final ThreadMXBean cpuClocks = ManagementFactory.getThreadMXBean();
  private final RandomAccessFile[] statistics;
  private final byte[] line = new byte[128];
  private long lastNanos;
  private long lastCpuNanos;

  /** Makes the clock of the calling thread, which must be one of {@code threads}. */
  public StallClock(List<Path> threads) throws IOException {
    statistics = new RandomAccessFile[threads.size()];
    for (int i = 0; i < statistics.length; i++) {
      statistics[i] = new RandomAccessFile(threads.get(i).resolve("schedstat").toFile(), "r");
    }
    long _ = lapNanos();
  }

  /** The calling thread, as the constructor takes it. */
  public static Path currentThread() throws IOException {
    return Path.of("/proc/thread-self").toRealPath();
  }

  /** Ends a lap and begins the next. */
  public long lapNanos() throws IOException {
    long nanos = nanosWithoutWaitsForACore();
    long cpuNanos = cpuClocks.getCurrentThreadCpuTime();
    long lap = Math.max(nanos - lastNanos, cpuNanos - lastCpuNanos);
    lastNanos = nanos;
    lastCpuNanos = cpuNanos;
    return lap;
  }

  private long nanosWithoutWaitsForACore() throws IOException {
    while (true) {
      long waited = nanosWaitedForACore();
      long now = System.nanoTime();
      // Had a thread lost its core between the two, they would be of different moments.
      if (nanosWaitedForACore() == waited) {
        return now - waited;
      }
    }
  }

  private long nanosWaitedForACore() throws IOException {
    long sum = 0;
    for (RandomAccessFile file : statistics) {
      sum += secondNumberIn(file);
    }
    return sum;
  }

  private long secondNumberIn(RandomAccessFile file) throws IOException {
    file.seek(0);
    int length = file.read(line);
    int field = 0;
    long number = 0;
    for (int i = 0; i < length; i++) {
      if (line[i] == ' ') {
        field++;
      } else if (field == 1) {
        number = 10 * number + line[i] - '0';
      }
    }
    return number;
  }

  @Override
  public void close() throws IOException {
    for (RandomAccessFile file : statistics) {
      file.close();
    }
  }
}
