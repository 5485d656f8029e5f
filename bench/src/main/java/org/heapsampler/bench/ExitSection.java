// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** How much later a JVM with a large heap ends on SIGTERM under the flag for production. */
final class ExitSection implements Section {
  private static final String READY = "ready";
  private static final int ENDED_BY_SIGTERM = 128 + 15;

  @Override
  public String name() {
    return "exit";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Path profile = bench.scratch().resolve("exit.pb.gz");
    String flag = "-XX:StartHeapSampling=interval=60s,file=" + profile;
    for (Collector collector : Collector.values()) {
      List<Double> added = new ArrayList<>();
      for (int pair = bench.repetitions(4); pair > 0; pair--) {
        double without = secondsToExit(bench, collector.quietOptions(3072));
        added.add(secondsToExit(bench, collector.quietOptions(3072, flag)) - without);
        Files.delete(profile); // Fails if the exit was quick only because it wrote nothing.
      }
      bench
          .report()
          .atMost(
              "Added to the exit on SIGTERM by `interval=60s`, 1 GiB alive, " + collector,
              Estimate.of(added),
              0.3,
              "s");
    }
  }

  private static double secondsToExit(Bench bench, List<String> options)
      throws IOException, InterruptedException {
    List<String> command = bench.probeCommand(bench.jdk(), options, Probe.class);
    Process process =
        new ProcessBuilder(command)
            .directory(bench.scratch().toFile())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = process.inputReader()) {
      List<String> early = output.lines().takeWhile(line -> !line.equals(READY)).toList();
      long start = System.nanoTime();
      process.toHandle().destroy(); // The process's own destroy() would also close its output.
      int status = process.waitFor();
      double seconds = (System.nanoTime() - start) / 1e9;
      if (status != ENDED_BY_SIGTERM) {
        throw new IOException(
            String.join(" ", command)
                + "\nended with status "
                + status
                + " after:\n"
                + String.join("\n", early));
      }
      return seconds;
    } finally {
      process.destroyForcibly();
    }
  }

  static final class Probe {
    private static final int BYTES_EACH = 64;
    private static final int OBJECTS = (1 << 30) / BYTES_EACH;

    /** Small enough for a processor's cache, which makes the heap quick to build. */
    private static final int CHAINS = 1 << 16;

    private Probe() {}

    /** Links the objects at random, as a cache does, so that a collector finds them scattered. */
    public static void main(String[] arguments) throws IOException {
      Object[] chains = new Object[CHAINS];
      SplittableRandom random = new SplittableRandom(1);
      for (int i = 0; i < OBJECTS; i++) {
        int chain = random.nextInt(CHAINS);
        chains[chain] = new Link(chains[chain], i, i, i, i, i, i);
      }
      System.out.println(READY);
      try {
        System.in.read(); // Also ends this JVM if the benchmark is killed.
      } finally {
        Reference.reachabilityFence(chains);
      }
    }

    private record Link(Object next, long a, long b, long c, long d, long e, long f) {}
  }
}
