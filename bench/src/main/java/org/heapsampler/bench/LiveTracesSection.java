// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.List;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.workloads.VariedStacks;

/** How long an agent waits for its live samples. */
final class LiveTracesSection implements Section {
  private static final int SAMPLES = 100_000;
  private static final String MILLIS = "millis";

  @Override
  public String name() {
    return "live-traces";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Readings readings = bench.probe(List.of("-XX:+UseG1GC"), Probe.class, bench.repetitions(10));
    bench
        .report()
        .atMost(
            "`GetLiveTraces` and `ReleaseTraces`, 100,000 samples",
            readings.estimate(MILLIS),
            100,
            "ms");
  }

  /** Its native methods are in liveTracesAgent.c. */
  static final class Probe {
    private Probe() {}

    private static native void sampleEverything();

    private static native void stop();

    private static native int getAndReleaseLiveTraces();

    /** Each reading is the first of a new recording, so that it finds nothing prepared. */
    @SuppressWarnings("restricted")
    public static void main(String[] arguments) {
      System.loadLibrary("liveTracesAgent");
      Object[] objects = new Object[SAMPLES];
      try {
        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
          sampleEverything();
          VariedStacks.fill(objects);
          stop();
          Readings.emit(MILLIS, Stopwatch.millis(Probe::readAll));
        }
      } finally {
        Reference.reachabilityFence(objects);
      }
    }

    private static void readAll() {
      int traces = getAndReleaseLiveTraces();
      if (traces < SAMPLES) {
        throw new IllegalStateException("only " + traces + " traces of " + SAMPLES);
      }
    }
  }
}
