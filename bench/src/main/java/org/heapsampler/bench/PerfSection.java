// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.heapsampler.bench.Perf.Tick;
import org.heapsampler.bench.probe.CpuClock;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;

/**
 * Where a real program's CPU time goes under one long recording, as perf sees it. This finds costs
 * that are far below the noise of the program's whole time.
 */
final class PerfSection implements Section {
  private static final String BEFORE = "before";
  private static final String ON = "on";
  private static final String AFTER = "after";

  /** A tick counts for the first part that has a function on its stack. */
  enum Part {
    FIRST_SIGHT("First sight", "heapsampler::(FrameDecoder::decode|Names::|FrameCache::)"),
    COLLECTIONS(
        "In collections",
        "HeapSampler::(weak_oops_do|Pause|collection_|classes_unloaded|code_freed)"),
    BATCHES("Emptying lanes", "heapsampler::HeapRecording::empty_"),
    SAMPLES("Taking samples", "HeapSampler::|heapsampler::"),
    SLOW_PATH("HotSpot's slow path", "Runtime1?(::| )_?a?new|MemAllocator::allocate");

    private final String title;
    private final Pattern functions;

    Part(String title, String functions) {
      this.title = title;
      this.functions = Pattern.compile(functions);
    }

    static Optional<Part> of(List<String> stack) {
      return Arrays.stream(values())
          .filter(part -> stack.stream().anyMatch(part.functions.asPredicate()))
          .findFirst()
          // The slow path clears a sampled array, which compiled code would have done otherwise.
          .filter(part -> part != SLOW_PATH || !stack.getFirst().contains("memset"));
    }
  }

  @Override
  public String name() {
    return "perf";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    int rate =
        Integer.parseInt(
            System.getenv().getOrDefault("BENCH_RATE", "" + SamplerSession.DEFAULT_RATE));
    List<String> headings = new ArrayList<>(List.of("Workload"));
    for (Part part : Part.values()) {
      headings.add(part.title);
    }
    headings.add("All");
    Table table =
        bench.report().table("CPU time that perf finds at rate " + rate + ", in %", headings);
    for (Workload workload : bench.selection().workloads()) {
      if (workload.isReal()) {
        System.err.println("    " + workload.word());
        table.row(measure(bench, workload, rate));
      }
    }
  }

  private static List<String> measure(Bench bench, Workload workload, int rate)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(CostProbe.JVM_OPTIONS);
    options.add("-XX:+DumpPerfMapAtExit");
    Perf perf = new Perf(bench);
    Readings readings =
        perf.record(
            bench.probeCommand(
                bench.jdk(),
                options,
                Probe.class,
                workload,
                rate,
                workload.warmUpSeconds(),
                bench.repetitions(15)));
    List<Tick> ticks =
        perf.ticks().stream().filter(tick -> !CpuClock.isCompiler(tick.thread())).toList();
    List<double[]> on = shares(ticks, readings.all(ON));
    List<double[]> off = new ArrayList<>(shares(ticks, readings.all(BEFORE)));
    off.addAll(shares(ticks, readings.all(AFTER)));
    List<String> row = new ArrayList<>(List.of(workload.word()));
    List<Estimate> added =
        IntStream.rangeClosed(0, Part.values().length)
            .mapToObj(column -> mean(on, column).minus(mean(off, column)))
            .toList();
    added.forEach(share -> row.add(share.format("")));
    if (rate == SamplerSession.DEFAULT_RATE) {
      CostSection.judgeOverhead(bench.report(), workload, "as perf finds it", added.getLast());
    }
    return row;
  }

  private static Estimate mean(List<double[]> shares, int column) {
    return Estimate.of(shares.stream().map(share -> share[column]).toList());
  }

  /** For the stretch between each two times, each part's percentage of the ticks, and their sum. */
  private static List<double[]> shares(List<Tick> ticks, List<Double> times) {
    List<Part> parts = List.of(Part.values());
    int all = parts.size();
    List<double[]> shares = new ArrayList<>();
    for (int i = 1; i < times.size(); i++) {
      double from = times.get(i - 1);
      double to = times.get(i);
      List<Tick> stretch = ticks.stream().filter(t -> t.time() >= from && t.time() < to).toList();
      double[] share = new double[all + 1];
      for (Part part : stretch.stream().flatMap(tick -> Part.of(tick.stack()).stream()).toList()) {
        share[parts.indexOf(part)] += 100.0 / stretch.size();
        share[all] += 100.0 / stretch.size();
      }
      shares.add(share);
    }
    return shares;
  }

  /**
   * Runs under one recording, and half as long before and after it, since the slow path's share
   * drifts as more of the program is compiled.
   */
  static final class Probe {
    private final Program program;
    private int variant;

    private Probe(Program program) {
      this.program = program;
    }

    public static void main(String[] arguments) throws Exception {
      try (Program program = Workload.valueOf(arguments[0]).create()) {
        new Probe(program)
            .run(
                Integer.parseInt(arguments[1]),
                Integer.parseInt(arguments[2]),
                Integer.parseInt(arguments[3]));
      }
    }

    private void run(int rate, int warmUp, int stretches) throws Exception {
      runFor(warmUp);
      runStretches(BEFORE, stretches);
      try (SamplerSession _ = new SamplerSession(rate)) {
        runFor(warmUp);
        runStretches(ON, 2 * stretches);
      }
      runStretches(AFTER, stretches);
    }

    private void runStretches(String name, int count) throws Exception {
      Readings.emit(name, Perf.now());
      for (int i = 0; i < count; i++) {
        runFor(1);
        Readings.emit(name, Perf.now());
      }
    }

    private void runFor(int seconds) throws Exception {
      for (double end = Perf.now() + seconds; Perf.now() < end; ) {
        program.run(variant++, 1);
      }
    }
  }
}
