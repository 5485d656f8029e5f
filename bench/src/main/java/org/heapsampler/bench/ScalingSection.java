// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.List;
import org.heapsampler.bench.CostProbe.Series;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.workloads.Workload;

/** Whether samples get dearer when two cores take them. Short stacks show contention best. */
final class ScalingSection implements Section {
  @Override
  public String name() {
    return "scaling";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Readings readings =
        CostProbe.run(
            bench,
            List.of(),
            List.of(Workload.ONE_THREAD, Workload.TWO_THREADS),
            List.of(Profiler.OURS),
            1,
            12);
    Table table =
        bench
            .report()
            .table(
                "CPU time with one and two cores at work, in ns",
                "Workload",
                "Sample",
                "Off, per 4 KiB");
    Estimate one = cost(readings, Workload.ONE_THREAD, table);
    Estimate two = cost(readings, Workload.TWO_THREADS, table);
    bench
        .report()
        .atMost(
            "Sample with two cores allocating, against one", two.over(one).times(100), 120, "%");
  }

  /**
   * The comparison is fair only if the program itself is as fast on two cores, so the table shows
   * that too.
   */
  private static Estimate cost(Readings readings, Workload workload, Table table) {
    Estimate cost = readings.estimate(Series.NANOS_PER_SAMPLE.of(workload, Profiler.OURS));
    Estimate off = readings.estimate(Series.NANOS_PER_BYTE_WHEN_OFF.of(workload, Profiler.OURS));
    table.row(workload.word(), cost.format(""), off.times(CostProbe.RATE).format(""));
    return cost;
  }
}
