// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import org.heapsampler.bench.probe.StallClock;
import org.heapsampler.bench.probe.Threads;
import org.heapsampler.bench.profilers.SamplerSession;

/** How long allocating threads are held up when the sampler thins its samples at its limit. */
final class ThinningSection implements Section {
  private static final String STALL = "stall";

  /** So that no run frees memory; see {@link Probe#awaitQuietMachine}. */
  private static final String KEEP_FREED_MEMORY =
      "GLIBC_TUNABLES=glibc.malloc.arena_max=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x100000000";

  @Override
  public String name() {
    return "thinning";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Table table =
        bench
            .report()
            .table(
                "Worst stall of 100 allocations at the memory limit, in ms",
                "Collector",
                "Each run with 64 MiB",
                "Each run with 512 MiB");
    for (Collector collector : Collector.values()) {
      table.row(
          collector.toString(),
          measure(bench, collector, 64, bench.repetitions(3)),
          measure(bench, collector, 512, bench.repetitions(2)));
    }
  }

  /** Reports the worst of all runs, and returns the figures of each. */
  private static String measure(Bench bench, Collector collector, int limit, int runs)
      throws IOException, InterruptedException {
    List<String> options =
        collector.quietOptions(
            512 + 2 * limit, "-XX:+AlwaysPreTouch", "-XX:HeapSamplingMaxMemory=" + limit + "m");
    List<String> command = new ArrayList<>(List.of("env", KEEP_FREED_MEMORY));
    command.addAll(bench.probeCommand(bench.jdk(), options, Probe.class, limit, runs));
    Readings readings = new Readings(bench.run(command));
    bench
        .report()
        .atMost(
            "Worst stall of an allocating thread at a limit of " + limit + " MiB, " + collector,
            Estimate.exactly(readings.max(STALL)),
            2,
            "ms");
    return eachRun(readings);
  }

  private static String eachRun(Readings readings) {
    return readings.all(STALL).stream()
        .map(millis -> Estimate.exactly(millis).format(""))
        .collect(joining(", "));
  }

  static final class Probe {
    /** While one thread thins, the other may have to wait for it. */
    private static final int THREADS = 2;

    private static final int BATCH = 100;

    /** A sample takes over 50 bytes, so this many fill a mebibyte of the limit 1.5 times. */
    private static final int OBJECTS_PER_MEBIBYTE = 32_000;

    private Probe() {}

    public static void main(String[] arguments) throws Exception {
      int objects = Integer.parseInt(arguments[0]) * OBJECTS_PER_MEBIBYTE;
      double _ = measure(objects);
      awaitQuietMachine();
      for (int run = Integer.parseInt(arguments[1]); run > 0; run--) {
        Readings.emit(STALL, measure(objects));
      }
    }

    /**
     * After a process has freed much memory, as the last JVM has, a virtual machine hands it back
     * to its host. For some seconds that stalls even an empty loop, for up to 40 ms at a time.
     */
    private static void awaitQuietMachine() throws Exception {
      long giveUp = System.nanoTime() + 30_000_000_000L;
      AtomicLong lastStall = new AtomicLong(System.nanoTime());
      Threads.run(
          THREADS,
          () -> {
            try (StallClock clock = new StallClock(List.of(StallClock.currentThread()))) {
              while (System.nanoTime() < Math.min(lastStall.get() + 3_000_000_000L, giveUp)) {
                if (clock.lapNanos() > 2_000_000) {
                  lastStall.set(System.nanoTime());
                }
              }
            }
          });
    }

    private static double measure(int objects) throws Exception {
      System.gc();
      Object[][] kept = new Object[THREADS][objects / THREADS];
      System.gc();
      try (SamplerSession session = new SamplerSession(0)) {
        long collections = collections();
        double stall = worstStallMillis(kept);
        if (collections() != collections) {
          throw new IllegalStateException("a collection ran, and its pause would count as a stall");
        }
        if (!session.status().memoryLimitReached()) {
          throw new IllegalStateException(objects + " samples did not reach the limit");
        }
        return stall;
      } finally {
        Reference.reachabilityFence(kept);
      }
    }

    private static double worstStallMillis(Object[][] kept) throws Exception {
      AtomicInteger next = new AtomicInteger();
      LongAccumulator worst = new LongAccumulator(Math::max, 0);
      List<Path> threads = new CopyOnWriteArrayList<>();
      Phaser together = new Phaser(THREADS);
      Threads.run(
          THREADS,
          () -> {
            threads.add(StallClock.currentThread());
            together.arriveAndAwaitAdvance();
            try (StallClock clock = new StallClock(threads)) {
              worst.accumulate(fill(kept[next.getAndIncrement()], clock));
            } finally {
              // Each reads the statistics of the other, which end with their thread.
              together.arriveAndAwaitAdvance();
            }
          });
      return worst.get() / 1e6;
    }

    /** Returns the nanoseconds of the slowest batch. */
    private static long fill(Object[] kept, StallClock clock) throws IOException {
      long worst = 0;
      for (int start = 0; start < kept.length; start += BATCH) {
        fillBatch(kept, start);
        worst = Math.max(worst, clock.lapNanos());
      }
      return worst;
    }

    private static void fillBatch(Object[] kept, int start) {
      for (int i = start; i < start + BATCH; i++) {
        kept[i] = new Object();
      }
    }

    private static long collections() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .mapToLong(GarbageCollectorMXBean::getCollectionCount)
          .sum();
    }
  }
}
