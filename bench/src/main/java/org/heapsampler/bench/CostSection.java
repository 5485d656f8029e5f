// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.heapsampler.bench.CostProbe.Series;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.Workload;

/** What a sample costs under each profiler, and from that the overhead at the default rate. */
final class CostSection implements Section {
  @Override
  public String name() {
    return "cost";
  }

  @Override
  public boolean needsSampler() {
    return false;
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<Profiler> profilers = bench.profilers();
    List<String> headings = new ArrayList<>(List.of("Workload"));
    profilers.forEach(profiler -> headings.add(profiler.title()));
    headings.add("Off, per 4 KiB");
    Report report = bench.report();
    Table costs = report.table("CPU time per sample at rate 4096, in ns", headings);
    Table details =
        report.table(
            "Behind each cost: pairs of rounds; bytes per sample; ns of it paid at the stop",
            headings.subList(0, headings.size() - 1));
    for (Workload workload : bench.selection().workloads()) {
      System.err.println("    " + workload.word());
      Result result = measure(bench, workload, profilers);
      List<String> row = result.row(profiler -> result.cost(profiler).format(""));
      row.add(result.nanosPerByteWhenOff().times(CostProbe.RATE).format(""));
      costs.row(row);
      details.row(result.row(result::details));
      if (profilers.contains(Profiler.OURS)) {
        result.judge(report);
      }
    }
  }

  static void judgeOverhead(Report report, Workload workload, String method, Estimate percent) {
    report.atMost(
        "CPU added to %s at the default rate, %s".formatted(workload.word(), method),
        percent,
        0.3,
        "%");
  }

  private static Result measure(Bench bench, Workload workload, List<Profiler> profilers)
      throws IOException, InterruptedException {
    int seconds =
        workload == Workload.JAVAC
            ? 100
            : workload.isReal() ? 50 : workload == Workload.MANY_THREADS ? 20 : 10;
    return new Result(
        workload,
        profilers,
        CostProbe.run(
            bench, List.of(), List.of(workload), profilers, workload.warmUpSeconds(), seconds));
  }

  private record Result(Workload workload, List<Profiler> profilers, Readings readings) {
    Estimate get(Series series, Profiler profiler) {
      return readings.estimate(series.of(workload, profiler));
    }

    Estimate cost(Profiler profiler) {
      return get(Series.NANOS_PER_SAMPLE, profiler);
    }

    Estimate nanosPerByteWhenOff() {
      return get(Series.NANOS_PER_BYTE_WHEN_OFF, profilers.getFirst());
    }

    List<String> row(Function<Profiler, String> cell) {
      List<String> row = new ArrayList<>(List.of(workload.word()));
      profilers.forEach(profiler -> row.add(cell.apply(profiler)));
      return row;
    }

    String details(Profiler profiler) {
      return "%d; %d; %d"
          .formatted(
              readings.all(Series.NANOS_PER_SAMPLE.of(workload, profiler)).size(),
              Math.round(get(Series.BYTES_PER_SAMPLE, profiler).value()),
              Math.round(get(Series.NANOS_PER_SAMPLE_AT_STOP, profiler).value()));
    }

    void judge(Report report) {
      Estimate ours = cost(Profiler.OURS);
      profilers.stream()
          .filter(profiler -> !profiler.isOurs() && !profiler.isVariant())
          .min(Comparator.comparingDouble(peer -> cost(peer).value()))
          .ifPresent(
              peer ->
                  report.atMost(
                      "Sample on %s, against the cheapest peer at equal limits (%s)"
                          .formatted(workload.word(), peer.title()),
                      ours.over(cost(peer)).times(100),
                      10,
                      "%"));
      // Rare samples meet new call sites as often as a new recording does.
      if (workload.isReal() && profilers.contains(Profiler.OURS_NEW)) {
        judgeOverhead(
            report,
            workload,
            "derived",
            cost(Profiler.OURS_NEW)
                .over(nanosPerByteWhenOff().times(SamplerSession.DEFAULT_RATE))
                .times(100));
      }
    }
  }
}
