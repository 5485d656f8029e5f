// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;

/**
 * Runs workloads under one unbroken recording, for a CPU profiler such as perf to watch. It gives
 * the number of samples, by which to divide the time that the profiler finds in the sampler.
 */
final class SpinSection implements Section {
  private static final String SAMPLES = "samples";

  @Override
  public String name() {
    return "spin";
  }

  @Override
  public boolean runsByDefault() {
    return false;
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(CostProbe.JVM_OPTIONS);
    options.add("-XX:+DumpPerfMapAtExit");
    int rate = Integer.parseInt(System.getenv().getOrDefault("BENCH_RATE", "" + CostProbe.RATE));
    Table table = bench.report().table("Unbroken recording at rate " + rate, "Workload", "Samples");
    for (Workload workload : bench.selection().workloads()) {
      Readings readings =
          bench.probe(options, Probe.class, workload, rate, 20 * bench.selection().effort());
      table.row(workload.word(), readings.estimate(SAMPLES).format(""));
    }
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Exception {
      Workload workload = Workload.valueOf(arguments[0]);
      Program program = workload.create();
      long end = System.nanoTime() + (long) (Double.parseDouble(arguments[2]) * 1e9);
      try (SamplerSession session = new SamplerSession(Integer.parseInt(arguments[1]))) {
        for (int variant = 0; System.nanoTime() < end; variant++) {
          program.run(variant, workload.isReal() ? 1 : 64);
        }
        Readings.emit(SAMPLES, (double) session.samples());
      }
    }
  }
}
