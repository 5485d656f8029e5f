// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.bench.probe.Jcmd;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;

/** The sampler's native memory: for each live sample, and for a million samples of javac. */
final class MemorySection implements Section {
  private static final String BYTES_EACH = "bytes each";
  private static final String JAVAC_BYTES = "javac bytes";
  private static final String LIMIT_REACHED = "limit reached";

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(CostProbe.JVM_OPTIONS);
    options.add("-XX:NativeMemoryTracking=summary");
    Readings readings = bench.probe(options, Probe.class);
    Report report = bench.report();
    report.atMost("Memory per live sample", readings.estimate(BYTES_EACH), 64, "bytes");
    report.holds(
        "Memory for a million samples of javac at rate 4096",
        readings.estimate(JAVAC_BYTES).times(1.0 / (1 << 20)).format("MiB"),
        "limit (64 MiB) not reached",
        readings.max(LIMIT_REACHED) == 0);
  }

  static final class Probe {
    private static final int LIVE_SAMPLES = 500_000;
    private static final int JAVAC_SAMPLES = 1_000_000;

    private Probe() {}

    public static void main(String[] arguments) throws Exception {
      liveSamples();
      javac();
    }

    private static void liveSamples() {
      Object[] objects = new Object[LIVE_SAMPLES];
      try (SamplerSession session = new SamplerSession(0)) {
        long bytesBefore = bytesUsed();
        System.gc();
        long liveBefore = session.status().liveSamples();
        Arrays.setAll(objects, _ -> new byte[16]);
        session.stop();
        System.gc();
        session.requireLiveSamples(LIVE_SAMPLES);
        Readings.emit(
            BYTES_EACH,
            (double) (bytesUsed() - bytesBefore)
                / (double) (session.status().liveSamples() - liveBefore));
      } finally {
        Reference.reachabilityFence(objects);
      }
    }

    private static void javac() throws Exception {
      Program javac = Workload.JAVAC.create();
      try (SamplerSession session = new SamplerSession(CostProbe.RATE)) {
        for (int variant = 0; session.samples() < JAVAC_SAMPLES; variant++) {
          javac.run(variant, 1);
        }
        Readings.emit(JAVAC_BYTES, (double) bytesUsed());
        Readings.emit(LIMIT_REACHED, session.status().memoryLimitReached() ? 1 : 0);
      }
    }

    /** The larger of the sampler's own count and Native Memory Tracking's. */
    private static long bytesUsed() {
      String summary = Jcmd.run("vmNativeMemory", "summary", "scale=1");
      return Math.max(
          HeapSampler.inThisJvm().status().memoryUsed(),
          Jcmd.number(summary, "Heap Sampler \\(reserved=\\d+, committed=(\\d+)"));
    }
  }
}
