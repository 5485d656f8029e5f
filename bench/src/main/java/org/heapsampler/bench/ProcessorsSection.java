// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.List;
import org.heapsampler.bench.CostProbe.Series;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.workloads.Workload;

/** Whether samples get dearer in a JVM that is sized for a large machine. */
final class ProcessorsSection implements Section {
  @Override
  public String name() {
    return "processors";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Table table =
        bench
            .report()
            .table("CPU time per sample on varied stacks, in ns", "Processors and threads", "Cost");
    Estimate withTwo = cost(bench, 2, table);
    for (int processors : new int[] {8, 32, 64}) {
      bench
          .report()
          .atMost(
              "Sample with the JVM sized for " + processors + " processors, against 2",
              cost(bench, processors, table).over(withTwo).times(100),
              150,
              "%");
    }
  }

  private static Estimate cost(Bench bench, int processors, Table table)
      throws IOException, InterruptedException {
    // The JVM's own threads stay as few as the real cores, and C1 is done with the maze in seconds.
    List<String> options =
        List.of(
            "-XX:ActiveProcessorCount=" + processors,
            "-XX:ParallelGCThreads=2",
            "-XX:CICompilerCount=1",
            "-XX:TieredStopAtLevel=1");
    Estimate cost =
        CostProbe.run(bench, options, List.of(Workload.MAZE), List.of(Profiler.OURS), 3, 20)
            .estimate(Series.NANOS_PER_SAMPLE.of(Workload.MAZE, Profiler.OURS));
    table.row(Integer.toString(processors), cost.format(""));
    return cost;
  }
}
