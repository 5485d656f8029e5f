// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The CPU time of all threads of this process, to the nanosecond; the JDK's own figure moves in
 * steps of 10 ms. Needs Linux and {@code -XX:-UseDynamicNumberOfCompilerThreads}.
 */
public final class CpuClock {
  private static final int CLOCK_PROCESS_CPUTIME_ID = 2;
  private static final long TOLERANCE_NANOS = 50_000;

  private final MethodHandle clockGetTime = findClockGetTime();
  private final MemorySegment timespec = Arena.ofAuto().allocate(JAVA_LONG, 2);
  private final List<Integer> compilerClocks = new ArrayList<>();

  public CpuClock() throws IOException {
    for (Path thread : Threads.named(CpuClock::isCompiler)) {
      compilerClocks.add(clockOfThread(Integer.parseInt(thread.getFileName().toString())));
    }
  }

  /** Whether a thread is one of the JIT's, by the 15 characters of its name that Linux keeps. */
  public static boolean isCompiler(String threadName) {
    return threadName.contains("CompilerThre");
  }

  /**
   * Leaves out the JIT compilers. They work on a large program for minutes, in bursts that dwarf
   * the cost of sampling, and do nothing for the sampler.
   */
  public long nanosWithoutCompilers() {
    while (true) {
      // First, since reading a running thread's clock brings the process's total up to date.
      long compilers = compilerNanos();
      long process = read(CLOCK_PROCESS_CPUTIME_ID);
      // Had this thread lost its core between the two, they would be of different moments.
      if (compilerNanos() - compilers < TOLERANCE_NANOS) {
        return process - compilers;
      }
    }
  }

  private long compilerNanos() {
    long sum = 0;
    for (int clock : compilerClocks) {
      sum += read(clock);
    }
    return sum;
  }

  /** Linux's encoding of a thread's scheduler clock, as pthread_getcpuclockid returns it. */
  private static int clockOfThread(int threadId) {
    return (~threadId << 3) | 6;
  }

  private long read(int clock) {
    int status;
    try {
      status = (int) clockGetTime.invokeExact(clock, timespec);
    } catch (Throwable e) {
      throw new IllegalStateException("clock_gettime", e);
    }
    if (status != 0) {
      throw new IllegalStateException("clock_gettime failed on clock " + clock);
    }
    return timespec.getAtIndex(JAVA_LONG, 0) * 1_000_000_000 + timespec.getAtIndex(JAVA_LONG, 1);
  }

  @SuppressWarnings("restricted")
  private static MethodHandle findClockGetTime() {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow("clock_gettime"),
        FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));
  }
}
