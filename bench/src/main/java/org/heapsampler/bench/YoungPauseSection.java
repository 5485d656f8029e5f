// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import jdk.test.whitebox.WhiteBox;
import org.heapsampler.bench.probe.HoldUp;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.profilers.SamplerSession;

/**
 * What old live samples add to a young collection, and to the wait for a safepoint during one.
 * Plain Shenandoah has no young collection, so it gets only the second figure, for a whole cycle.
 */
final class YoungPauseSection implements Section {
  private static final int SAMPLES = 1_000_000;
  private static final String COLLECTION = "collection";
  private static final String SAFEPOINT = "safepoint";

  @Override
  public String name() {
    return "young-pause";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Collector collector : Collector.values()) {
      List<String> options = collector.quietOptions(512, "-XX:HeapSamplingMaxMemory=128m");
      if (collector == Collector.GENERATIONAL_SHENANDOAH) {
        options.add("-XX:ShenandoahGuaranteedYoungGCInterval=10");
      }
      Readings readings = bench.probe(options, Probe.class, collector.name(), bench.repetitions(8));
      String cause = " by a million old live samples, " + collector;
      Report report = bench.report();
      if (collector != Collector.SHENANDOAH) {
        report.atMost(
            "Added to a young collection" + cause, readings.estimate(COLLECTION), 1, "ms");
      }
      report.atMost(
          "Added to the wait for a safepoint" + cause, readings.estimate(SAFEPOINT), 1, "ms");
    }
  }

  static final class Probe {
    /** Objects are old after 15 young collections at most. */
    private static final int COLLECTIONS = 16;

    /** Runs one collection and returns its milliseconds. */
    private final DoubleSupplier collection;

    private record Times(double collection, double safepoint) {}

    private Probe(Collector collector) {
      collection =
          collector == Collector.GENERATIONAL_SHENANDOAH
              ? Probe::awaitShenandoahCycle
              : () -> Stopwatch.millis(WhiteBox.VM::youngGC);
    }

    public static void main(String[] arguments) throws InterruptedException {
      Probe probe = new Probe(Collector.valueOf(arguments[0]));
      for (int pair = Integer.parseInt(arguments[1]); pair > 0; pair--) {
        Object[] objects = new Object[SAMPLES];
        try {
          Times with = probe.timesWithSamplesOf(objects);
          Times without = probe.times();
          Readings.emit(COLLECTION, with.collection - without.collection);
          Readings.emit(SAFEPOINT, with.safepoint - without.safepoint);
        } finally {
          Reference.reachabilityFence(objects);
        }
      }
    }

    private Times timesWithSamplesOf(Object[] objects) throws InterruptedException {
      try (SamplerSession session = new SamplerSession(0)) {
        Arrays.setAll(objects, _ -> new byte[16]);
        session.stop();
        System.gc();
        for (int age = 0; age < COLLECTIONS; age++) {
          collect();
        }
        session.requireLiveSamples(SAMPLES);
        return times();
      }
    }

    /** The two are measured apart, since safepoints slow a concurrent collection down. */
    private Times times() throws InterruptedException {
      double total = 0;
      for (int i = 0; i < COLLECTIONS; i++) {
        Thread.sleep(1);
        total += collection.getAsDouble();
      }
      List<Double> waits = new ArrayList<>();
      for (int i = 0; i < COLLECTIONS; i++) {
        waits.add(HoldUp.longestMillis(Probe::askForSafepoint, this::collect));
      }
      return new Times(total / COLLECTIONS, Estimate.of(waits).value());
    }

    private void collect() {
      double _ = collection.getAsDouble();
    }

    private static void askForSafepoint() {
      WhiteBox.VM.forceSafepoint();
      LockSupport.parkNanos(100_000);
    }

    /**
     * Generational Shenandoah answers any request with a global cycle, so its timer starts the
     * young ones. The JVM's total is in whole milliseconds, but the errors of rounding cancel in a
     * mean.
     */
    private static double awaitShenandoahCycle() {
      GarbageCollectorMXBean cycles =
          ManagementFactory.getGarbageCollectorMXBeans().stream()
              .filter(bean -> bean.getName().equals("Shenandoah Cycles"))
              .findAny()
              .orElseThrow();
      long count = cycles.getCollectionCount();
      long millis = cycles.getCollectionTime();
      while (cycles.getCollectionCount() == count) {
        LockSupport.parkNanos(500_000);
      }
      return (double) (cycles.getCollectionTime() - millis)
          / (double) (cycles.getCollectionCount() - count);
    }
  }
}
