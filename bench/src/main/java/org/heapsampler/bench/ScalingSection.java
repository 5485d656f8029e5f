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
            bench, List.of(Workload.DEPTH_10, Workload.TWO_THREADS), List.of(Profiler.OURS), 1, 12);
    Estimate one = readings.estimate(Series.NANOS_PER_SAMPLE.of(Workload.DEPTH_10, Profiler.OURS));
    Estimate two =
        readings.estimate(Series.NANOS_PER_SAMPLE.of(Workload.TWO_THREADS, Profiler.OURS));
    bench
        .report()
        .atMost(
            "Sample with two cores allocating, against one", two.over(one).times(100), 120, "%");
  }
}
