// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import jdk.test.whitebox.WhiteBox;
import org.heapsampler.bench.probe.HoldUp;
import org.heapsampler.bench.probe.OwnCore;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.VariedStacks;

/** How long a dump takes, and how long one without a collection holds others up. */
final class DumpSection implements Section {
  private static final int SAMPLES = 100_000;
  private static final String DUMP = "dump";
  private static final String ALLOCATION = "an allocation";
  private static final String SAFEPOINT = "a safepoint";
  private static final String CONTROL = " control";

  @Override
  public String name() {
    return "dump";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Readings readings = bench.probe(CostProbe.JVM_OPTIONS, Probe.class, bench.repetitions(20));
    Report report = bench.report();
    report.atMost(
        "Dump of 100,000 live samples, with its collection", readings.estimate(DUMP), 500, "ms");
    Table table =
        report.table(
            "Longest hold-up during a dump with `gc=false`, in ms",
            "Of",
            "Worst dump",
            "Usual with no dump",
            "Worst with no dump");
    for (String held : List.of(ALLOCATION, SAFEPOINT)) {
      report.atMost(
          "Longest hold-up of " + held + " in a usual dump with `gc=false`",
          readings.estimate(held),
          2,
          "ms");
      table.row(
          held,
          Estimate.exactly(readings.max(held)).format(""),
          readings.estimate(held + CONTROL).format(""),
          Estimate.exactly(readings.max(held + CONTROL)).format(""));
    }
  }

  static final class Probe {
    private Probe() {}

    /** The recording takes every allocation, so each step of the witness goes through it. */
    public static void main(String[] arguments) throws Exception {
      int repetitions = Integer.parseInt(arguments[0]);
      Object[] objects = new Object[SAMPLES];
      AtomicReference<Object> sink = new AtomicReference<>();
      try (SamplerSession session = new SamplerSession(0)) {
        VariedStacks.fill(objects);
        for (int i = 0; i < repetitions; i++) {
          Readings.emit(DUMP, Stopwatch.millis(() -> session.dump("gc=true")));
        }
        OwnCore core = new OwnCore();
        for (int i = 0; i < repetitions; i++) {
          holdUp(session, core, ALLOCATION, () -> sink.set(new Object()));
          holdUp(session, core, SAFEPOINT, WhiteBox.VM::forceSafepoint);
        }
        session.requireLiveSamples(SAMPLES);
      } finally {
        Reference.reachabilityFence(objects);
      }
    }

    /** The control keeps a core busy for as long, and so shows what the machine alone does. */
    private static void holdUp(SamplerSession session, OwnCore core, String name, Runnable action)
        throws InterruptedException {
      Runnable step =
          () -> {
            action.run();
            LockSupport.parkNanos(20_000);
          };
      long start = System.nanoTime();
      double longest = HoldUp.longestMillis(step, () -> core.run(() -> session.dump("gc=false")));
      long end = 2 * System.nanoTime() - start;
      Readings.emit(
          name + CONTROL, HoldUp.longestMillis(step, () -> core.run(() -> spinUntil(end))));
      Readings.emit(name, longest);
    }

    private static void spinUntil(long end) {
      while (System.nanoTime() < end) {
        Thread.onSpinWait();
      }
    }
  }
}
