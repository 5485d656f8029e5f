// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.heapsampler.bench.profilers.SamplerSession;

/** Runs the chosen sections and prints the report. bench/run.sh starts it. */
final class Main {
  private Main() {}

  private static List<Section> sections() {
    return List.of(
        new CostSection(),
        new PerfSection(),
        new ScalingSection(),
        new ProcessorsSection(),
        new IdleSection(),
        new YoungPauseSection(),
        new ThinningSection(),
        new BystanderSection(),
        new ExitSection(),
        new MemorySection(),
        new LiveTracesSection(),
        new StartStopSection(),
        new DumpSection(),
        new PathsSection(),
        new CensusSection(),
        new AccuracySection(),
        new NativeSection(),
        new ToolsSection(),
        new IntegrationsSection());
  }

  public static void main(String[] arguments) throws IOException {
    Selection selection;
    try {
      selection = Selection.parse(sections(), List.of(arguments));
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      return;
    }
    Bench bench =
        new Bench(
            Path.of(System.getProperty("bench.root")),
            Path.of(System.getProperty("java.home")),
            Path.of(System.getProperty("java.io.tmpdir")),
            selection,
            new Report());
    boolean allRan = true;
    for (Section section : selection.sections()) {
      allRan &= run(section, bench);
    }
    System.out.print(machine() + "\n\n" + bench.report().markdown());
    System.exit(allRan ? 0 : 1);
  }

  /** One section's failure does not cost the figures of the others. */
  private static boolean run(Section section, Bench bench) {
    if (section.needsSampler() && !SamplerSession.isAvailable()) {
      bench.report().notMeasured(section.name(), "this JDK has no sampler");
      return true;
    }
    System.err.println("==> Measuring " + section.name());
    long start = System.nanoTime();
    try {
      section.run(bench);
      System.err.printf("    took %.0f s%n", (System.nanoTime() - start) / 1e9);
      return true;
    } catch (Exception e) {
      System.err.println("Error: " + section.name() + " failed: " + e);
      bench.report().notMeasured(section.name(), "it failed");
      return false;
    }
  }

  private static String machine() throws IOException {
    String processor =
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch"));
    return "Measured on %d cores of %s, Linux, JDK %s. ± is a 95%% confidence interval."
        .formatted(Runtime.getRuntime().availableProcessors(), processor, Runtime.version());
  }
}
