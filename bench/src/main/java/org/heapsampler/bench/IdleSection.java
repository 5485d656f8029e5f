// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.heapsampler.bench.probe.CpuClock;
import org.heapsampler.bench.probe.Threads;
import org.heapsampler.bench.probe.Tlabs;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;

/**
 * The JDK with no recording, against an unpatched build of the same source. Two builds cannot share
 * a JVM, so each pair of readings comes from two JVMs, one straight after the other.
 */
final class IdleSection implements Section {
  private static final String ALLOCATION = "small arrays";
  private static final String REFILLS = "a TLAB refill every 4 KiB";
  private static final String THREADS = "starting threads";
  private static final String JAVAC = "cold javac";
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UseG1GC",
          "-Xms256m",
          "-Xmx256m",
          "-Xmn128m",
          "-XX:+AlwaysPreTouch",
          "-XX:+UseTransparentHugePages");

  @Override
  public String name() {
    return "idle";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Optional<Path> stock = bench.stockJdk();
    if (stock.isEmpty()) {
      bench.report().notMeasured("No recording, against unpatched", "run `make jdk-stock` first");
      return;
    }
    PairedJvms jvms =
        PairedJvms.run(
            bench.repetitions(10),
            () -> bench.probe(JVM_OPTIONS, Probe.class),
            () -> bench.probe(stock.get(), JVM_OPTIONS, Probe.class));
    for (String work : List.of(ALLOCATION, REFILLS, THREADS, JAVAC)) {
      jvms.requireNoCost(
          bench.report(), "CPU added with no recording, against unpatched: " + work, work);
    }
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Exception {
      CpuClock clock = new CpuClock();
      Program arrays = Workload.DEPTH_10.create();
      rounds(clock, ALLOCATION, 15, () -> arrays.run(0, 7));
      rounds(clock, THREADS, 15, () -> Threads.run(50, () -> {}));
      Tlabs.refillEvery(CostProbe.RATE);
      rounds(clock, REFILLS, 15, () -> arrays.run(0, 7));
      Tlabs.restore();
      Program javac = Workload.JAVAC.create();
      rounds(clock, JAVAC, 1, () -> javac.run(0, 1));
    }

    private static void rounds(CpuClock clock, String name, int count, Threads.Work work)
        throws Exception {
      for (int round = 0; round < count; round++) {
        long start = clock.nanosWithoutCompilers();
        work.run();
        CostProbe.collectAndRest();
        Readings.emit(name, (double) (clock.nanosWithoutCompilers() - start));
      }
    }
  }
}
