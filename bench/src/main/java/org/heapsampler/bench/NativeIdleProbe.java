// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.workloads.Blocks.Allocator.ARENA;
import static org.heapsampler.bench.workloads.Blocks.Allocator.FFM;
import static org.heapsampler.bench.workloads.Blocks.Allocator.JNI;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.heapsampler.bench.NativeCostProbe.Trial;
import org.heapsampler.bench.profilers.NativeSession;
import org.heapsampler.bench.profilers.NativeSession.Tool;

/**
 * What an allocation and its free cost before any native recording, and after one is closed. Each
 * JVM measures both. An unpatched one, straight before or after, does the same with no recording.
 */
final class NativeIdleProbe {
  private static final List<NativeCase> CASES =
      List.of(NativeCase.alone(ARENA, 4096), NativeCase.alone(JNI, 64), NativeCase.alone(FFM, 64));
  private static final String BEFORE = "with no recording";
  private static final String AFTER = "after a close";
  private static final int ROUNDS = 5;

  private NativeIdleProbe() {}

  /** With no unpatched build, a JVM that never records is the one to compare with. */
  static void report(Bench bench) throws IOException, InterruptedException {
    Optional<Path> stock = bench.stockJdk();
    if (stock.isEmpty()) {
      bench
          .report()
          .notMeasured("No native recording, against unpatched", "run `make jdk-stock` first");
    }
    List<String> options = NativeSection.JVM_OPTIONS;
    PairedJvms jvms =
        PairedJvms.run(
            bench.repetitions(8),
            () -> bench.probe(options, NativeIdleProbe.class, true),
            () -> bench.probe(stock.orElse(bench.jdk()), options, NativeIdleProbe.class, false));
    String baseline = stock.isPresent() ? "unpatched" : "a JVM that never recorded";
    for (String when : stock.isPresent() ? List.of(BEFORE, AFTER) : List.of(AFTER)) {
      for (NativeCase work : CASES) {
        jvms.requireNoCost(
            bench.report(),
            "%s: CPU added %s, against %s".formatted(work.title(), when, baseline),
            when + work.title());
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    List<Trial> trials = NativeCostProbe.warmedUp(CASES);
    try {
      measure(trials, BEFORE);
      if (Boolean.parseBoolean(arguments[0])) {
        try (NativeSession _ = Tool.OURS.start()) {
          for (Trial trial : trials) {
            trial.nanosPerBlock();
          }
        }
      }
      measure(trials, AFTER);
    } finally {
      trials.forEach(Trial::close);
    }
  }

  private static void measure(List<Trial> trials, String when) throws InterruptedException {
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < CASES.size(); i++) {
        Readings.emit(when + CASES.get(i).title(), trials.get(i).nanosPerBlock());
      }
    }
  }
}
