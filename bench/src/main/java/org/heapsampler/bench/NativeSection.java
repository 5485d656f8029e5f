// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.NativeCase.LIVE_SAMPLES;
import static org.heapsampler.bench.workloads.Blocks.Allocator.JNI;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.bench.NativeCostProbe.Series;
import org.heapsampler.bench.profilers.NativeSamplerSession;
import org.heapsampler.bench.profilers.NativeSession.Tool;
import org.heapsampler.bench.workloads.Blocks;
import org.heapsampler.bench.workloads.VariedStacks;

/** {@code event=native} beside async-profiler's {@code nativemem=512k}. */
final class NativeSection implements Section {
  static final List<String> JVM_OPTIONS =
      List.of("-XX:+UseG1GC", "-Xms256m", "-Xmx1g", "-Xmn128m", "-XX:+AlwaysPreTouch");

  private static final String COST = "native-cost";
  private static final String IDLE = "native-idle";
  private static final String ACCURACY = "native-accuracy";
  private static final String DUMP = "native-dump";

  @Override
  public String name() {
    return "native";
  }

  @Override
  public List<String> parts() {
    return List.of(COST, IDLE, ACCURACY, DUMP);
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<String> parts = bench.selection().parts();
    if (parts.contains(COST)) {
      cost(bench);
    }
    if (parts.contains(IDLE)) {
      NativeIdleProbe.report(bench);
    }
    if (parts.contains(ACCURACY)) {
      NativeAccuracyProbe.report(bench);
    }
    if (parts.contains(DUMP)) {
      Readings readings = bench.probe(JVM_OPTIONS, DumpProbe.class, bench.repetitions(20));
      bench
          .report()
          .atMost("Native dump of 100,000 live samples", readings.estimate(DUMP), 500, "ms");
    }
  }

  /**
   * The profilers' JVMs take turns. The smaller cost needs more pairs to stand out of the noise.
   */
  private static void cost(Bench bench) throws IOException, InterruptedException {
    List<Readings> ours = new ArrayList<>();
    List<Readings> peer = new ArrayList<>();
    for (int turn = 0; turn < 2; turn++) {
      ours.add(bench.probe(JVM_OPTIONS, NativeCostProbe.class, Tool.OURS, bench.repetitions(20)));
      peer.add(bench.probe(JVM_OPTIONS, NativeCostProbe.class, Tool.ASYNC, bench.repetitions(6)));
    }
    Costs costs = new Costs(Readings.of(ours), Readings.of(peer));
    Report report = bench.report();
    Table times =
        report.table(
            "CPU time of a native allocation and its free at rate 512 KiB, in ns",
            "Case",
            "Off",
            "Added by " + Tool.OURS.title(),
            "Added by " + Tool.ASYNC.title());
    Table files =
        report.table(
            "Behind each cost: samples taken, of those due; KiB written; thousands of allocations",
            "Case",
            Tool.OURS.title(),
            Tool.ASYNC.title());
    for (NativeCase work : NativeCostProbe.CASES) {
      times.row(
          work.title(),
          costs.ours().estimate(Series.NANOS_WHEN_OFF.of(work)).format(""),
          added(costs.ours(), work).format(""),
          sees(costs.peer(), work) ? added(costs.peer(), work).format("") : "not seen");
      files.row(work.title(), details(costs.ours(), work), details(costs.peer(), work));
      costs.judge(work, report);
    }
  }

  private record Costs(Readings ours, Readings peer) {
    /** Where the peer sees nothing it adds nothing, so its cost in a library stands in. */
    void judge(NativeCase work, Report report) {
      if (!sees(ours, work)) {
        throw new IllegalStateException("too few samples of " + work.title());
      }
      NativeCase seen = sees(peer, work) ? work : NativeCase.alone(JNI, work.bytes());
      report.atMost(
          "%s: CPU added, against %s%s"
              .formatted(work.title(), Tool.ASYNC.title(), seen.equals(work) ? "" : " on JNI"),
          added(ours, work).over(added(peer, seen)).times(100),
          20,
          "%");
    }
  }

  private static boolean sees(Readings readings, NativeCase work) {
    return readings.estimate(Series.SHARE_OF_SAMPLES.of(work)).value() > 0.5;
  }

  private static Estimate added(Readings readings, NativeCase work) {
    return readings.estimate(Series.NANOS_ADDED.of(work));
  }

  private static String details(Readings readings, NativeCase work) {
    return "%.0f%%; %,.1f; %,.0f"
        .formatted(
            readings.estimate(Series.SHARE_OF_SAMPLES.of(work)).value() * 100,
            readings.estimate(Series.BYTES_WRITTEN.of(work)).value() / 1024,
            readings.estimate(Series.BLOCKS.of(work)).value() / 1000);
  }

  static final class DumpProbe {
    private DumpProbe() {}

    public static void main(String[] arguments) throws IOException {
      Blocks blocks = JNI.slots(LIVE_SAMPLES);
      try (NativeSamplerSession session = new NativeSamplerSession(0)) {
        VariedStacks.visit(LIVE_SAMPLES, slot -> blocks.allocate(slot, 64));
        session.stopWithLiveSamples(LIVE_SAMPLES);
        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
          long start = System.nanoTime();
          session.dump();
          Readings.emit(DUMP, (System.nanoTime() - start) / 1e6);
        }
      }
    }
  }
}
