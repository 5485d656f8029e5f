// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import org.heapsampler.bench.probe.StallClock;
import org.heapsampler.bench.probe.Threads;
import org.heapsampler.bench.profilers.SamplerSession;

/** How long allocating threads are held up when the sampler thins its samples at its limit. */
final class ThinningSection implements Section {
  private static final String STALL = "stall";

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
                "Each run with 512 MiB",
                "As many samples, and no thinning");
    for (Collector collector : Collector.values()) {
      table.row(
          collector.toString(),
          measure(bench, collector, 64, bench.repetitions(3)),
          measure(bench, collector, 512, bench.repetitions(2)),
          eachRun(probe(bench, collector, 512, 4096, bench.repetitions(1))));
    }
  }

  /** Reports the worst of all runs, and returns the figures of each. */
  private static String measure(Bench bench, Collector collector, int limit, int runs)
      throws IOException, InterruptedException {
    Readings readings = probe(bench, collector, limit, limit, runs);
    bench
        .report()
        .atMost(
            "Worst stall of an allocating thread at a limit of " + limit + " MiB, " + collector,
            Estimate.exactly(readings.max(STALL)),
            2,
            "ms");
    return eachRun(readings);
  }

  /** Takes the samples that would overfill so many mebibytes, under this limit. */
  private static Readings probe(
      Bench bench, Collector collector, int mebibytes, int limit, int runs)
      throws IOException, InterruptedException {
    List<String> options =
        collector.quietOptions(
            512 + 2 * mebibytes, "-XX:+AlwaysPreTouch", "-XX:HeapSamplingMaxMemory=" + limit + "m");
    return bench.probe(options, Probe.class, mebibytes, runs, limit == mebibytes);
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
      SamplerSession warmUp = new SamplerSession(0);
      worstStallMillis(new Object[THREADS][2000 * BATCH]);
      warmUp.close();
      for (int run = Integer.parseInt(arguments[1]); run > 0; run--) {
        measure(objects, Boolean.parseBoolean(arguments[2]));
      }
    }

    private static void measure(int objects, boolean isToReachLimit) throws Exception {
      System.gc();
      Object[][] kept = new Object[THREADS][objects / THREADS];
      System.gc();
      try (SamplerSession session = new SamplerSession(0)) {
        long collections = collections();
        Readings.emit(STALL, worstStallMillis(kept));
        if (collections() != collections) {
          throw new IllegalStateException("a collection ran, and its pause would count as a stall");
        }
        if (session.status().memoryLimitReached() != isToReachLimit) {
          throw new IllegalStateException(objects + " samples were on the wrong side of the limit");
        }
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
