// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import jdk.test.whitebox.WhiteBox;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.profilers.SamplerSession;

/** What old live samples add to a young pause, on the collectors that have one. */
final class YoungPauseSection implements Section {
  private static final int SAMPLES = 200_000;
  private static final String ADDED = "added";

  @Override
  public String name() {
    return "young-pause";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (String collector : List.of("G1", "Parallel", "Serial")) {
      List<String> options = List.of("-XX:+Use" + collector + "GC", "-Xms512m", "-Xmx512m");
      bench
          .report()
          .atMost(
              "Added to a young pause by 200,000 old live samples, " + collector,
              bench.probe(options, Probe.class, bench.repetitions(10)).estimate(ADDED),
              1,
              "ms");
    }
  }

  static final class Probe {
    private static final int PAUSES = 20;

    private Probe() {}

    public static void main(String[] arguments) throws InterruptedException {
      for (int pair = Integer.parseInt(arguments[0]); pair > 0; pair--) {
        Object[] objects = new Object[SAMPLES];
        try {
          Readings.emit(ADDED, meanPauseWithSamplesOf(objects) - meanPause());
        } finally {
          Reference.reachabilityFence(objects);
        }
      }
    }

    private static double meanPauseWithSamplesOf(Object[] objects) throws InterruptedException {
      try (SamplerSession session = new SamplerSession(0)) {
        Arrays.setAll(objects, _ -> new byte[16]);
        session.stop();
        System.gc();
        session.requireLiveSamples(SAMPLES);
        return meanPause();
      }
    }

    private static double meanPause() throws InterruptedException {
      // The first pause after a full collection has other work to do.
      WhiteBox.VM.youngGC();
      double total = 0;
      for (int pause = 0; pause < PAUSES; pause++) {
        Thread.sleep(1);
        total += Stopwatch.millis(WhiteBox.VM::youngGC);
      }
      return total / PAUSES;
    }
  }
}
