// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.test.whitebox.WhiteBox;
import org.heapsampler.bench.probe.CpuClock;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.profilers.Session;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;

/**
 * Measures what a sample costs, from pairs of rounds of the same work in one JVM:
 *
 * <pre>
 * on:   start, [work, collect, stop, close]
 * off:  start, [stop, close, work, collect]
 * </pre>
 *
 * The CPU time in brackets counts. What a stop costs even with no samples is in both and cancels.
 * What a sample costs later, in a collection or at the stop, is in the first alone.
 */
final class CostProbe {
  static final int RATE = 4096;

  /** A fixed, touched heap: no round pays for growing it, and all collect at the same points. */
  static final List<String> JVM_OPTIONS =
      List.of("-XX:+UseG1GC", "-Xms1g", "-Xmx1g", "-Xmn128m", "-XX:+AlwaysPreTouch");

  /** Long enough for a small cost to show, and short enough that the machine stays the same. */
  private static final double ROUND_NANOS = 60e6;

  /** What is emitted for each pair of rounds. */
  enum Series {
    NANOS_PER_SAMPLE,
    NANOS_PER_SAMPLE_AT_STOP,
    BYTES_PER_SAMPLE,
    NANOS_PER_BYTE_WHEN_OFF;

    String of(Workload workload, Profiler profiler) {
      return workload + " " + profiler + " " + this;
    }
  }

  private record Round(long nanos, long nanosAtStop, long bytes, long samples) {}

  /** One profiler on one workload. */
  private static final class Trial {
    final Workload workload;
    final Program program;
    final Profiler profiler;
    int units = 1;
    int pairs;
    long spentNanos;

    Trial(Workload workload, Program program, Profiler profiler) {
      this.workload = workload;
      this.program = program;
      this.profiler = profiler;
    }

    Session start() throws IOException {
      return profiler.start(RATE, workload.framesNeeded());
    }

    /** The cheapest decide the ratio, and need the most time to stand out of the noise. */
    double timeUsed() {
      return spentNanos
          / (switch (profiler) {
            case OURS -> 4.0;
            case JFR -> 3.0;
            case OURS_NEW, JFR_FITTED -> 2.0;
            case ASYNC, AGENT -> 1.0;
          });
    }
  }

  private final CpuClock clock = new CpuClock();
  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<Trial> trials = new ArrayList<>();

  private CostProbe() throws IOException {}

  static Readings run(
      Bench bench,
      List<String> moreOptions,
      List<Workload> workloads,
      List<Profiler> profilers,
      int warmUp,
      int seconds)
      throws IOException, InterruptedException {
    double effort = bench.selection().effort();
    return bench.probe(
        Stream.concat(JVM_OPTIONS.stream(), moreOptions.stream()).toList(),
        CostProbe.class,
        String.join(",", workloads.stream().map(Workload::name).toList()),
        String.join(",", profilers.stream().map(Profiler::name).toList()),
        warmUp * Math.sqrt(effort),
        seconds * effort);
  }

  public static void main(String[] arguments) throws Exception {
    CostProbe probe = new CostProbe();
    for (String name : arguments[0].split(",", -1)) {
      Workload workload = Workload.valueOf(name);
      Program program = workload.create();
      for (String profiler : arguments[1].split(",", -1)) {
        probe.trials.add(new Trial(workload, program, Profiler.valueOf(profiler)));
      }
    }
    try {
      probe.warmUp(Double.parseDouble(arguments[2]));
      probe.measure(Double.parseDouble(arguments[3]));
    } finally {
      probe.trials.stream().map(trial -> trial.program).distinct().forEach(Program::close);
    }
  }

  private void warmUp(double seconds) throws Exception {
    // Loading a profiler throws compiled code away, so it comes first.
    for (Trial trial : trials) {
      try (Session session = trial.start()) {
        session.stop();
      }
    }
    long end = System.nanoTime() + (long) (seconds * 1e9);
    for (int variant = 0; System.nanoTime() < end; variant++) {
      trials.get(variant % trials.size()).program.run(variant, 1);
    }
    for (Trial trial : trials) {
      for (int pass = 0; pass < 2; pass++) {
        long nanos = Math.max(round(trial, true).nanos(), 1_000_000);
        if (!trial.workload.isReal()) {
          trial.units = (int) Math.ceil(trial.units * ROUND_NANOS / (double) nanos);
        }
      }
    }
  }

  /** Always runs the trial that is furthest behind, so that all meet the same machine. */
  private void measure(double seconds) throws Exception {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    while (System.nanoTime() < end) {
      Trial next = trials.getFirst();
      for (Trial trial : trials) {
        next = trial.timeUsed() < next.timeUsed() ? trial : next;
      }
      pair(next);
    }
    for (Trial trial : trials) {
      while (trial.pairs < 2) {
        pair(trial);
      }
    }
  }

  private void pair(Trial trial) throws Exception {
    long start = System.nanoTime();
    boolean onFirst = ++trial.pairs % 2 == 0;
    Round first = round(trial, onFirst);
    Round second = round(trial, !onFirst);
    Round on = onFirst ? first : second;
    Round off = onFirst ? second : first;
    long samples = on.samples() - off.samples();
    emit(trial, Series.NANOS_PER_SAMPLE, on.nanos() - off.nanos(), samples);
    emit(trial, Series.NANOS_PER_SAMPLE_AT_STOP, on.nanosAtStop() - off.nanosAtStop(), samples);
    emit(trial, Series.BYTES_PER_SAMPLE, off.bytes(), samples);
    emit(trial, Series.NANOS_PER_BYTE_WHEN_OFF, off.nanos() - off.nanosAtStop(), off.bytes());
    trial.spentNanos += System.nanoTime() - start;
  }

  private static void emit(Trial trial, Series series, long dividend, long divisor) {
    Readings.emit(series.of(trial.workload, trial.profiler), (double) dividend / (double) divisor);
  }

  private Round round(Trial trial, boolean on) throws Exception {
    Session session = trial.start();
    if (trial.profiler != Profiler.OURS_NEW) {
      session.settle(() -> trial.program.run(trial.pairs + 1, 1));
    }
    WhiteBox.VM.youngGC();
    Round work = on ? work(trial) : null;
    long beforeStop = clock.nanosWithoutCompilers();
    session.stop();
    long afterStop = clock.nanosWithoutCompilers();
    long samples = session.samples();
    long beforeClose = clock.nanosWithoutCompilers();
    session.close();
    long atStop = afterStop - beforeStop + clock.nanosWithoutCompilers() - beforeClose;
    if (work == null) {
      work = work(trial);
    }
    return new Round(work.nanos() + atStop, atStop, work.bytes(), samples);
  }

  /**
   * Ends a round. The rest lets a profiler's own threads deal with what the collection freed, and
   * all threads leave their cores: until then, the process's clock lacks their last milliseconds.
   */
  static void collectAndRest() throws InterruptedException {
    WhiteBox.VM.youngGC();
    Thread.sleep(2);
  }

  private Round work(Trial trial) throws Exception {
    long bytes = threads.getTotalThreadAllocatedBytes();
    long start = clock.nanosWithoutCompilers();
    trial.program.run(trial.pairs, trial.units);
    collectAndRest();
    long nanos = clock.nanosWithoutCompilers() - start;
    return new Round(nanos, 0, threads.getTotalThreadAllocatedBytes() - bytes, 0);
  }
}
