// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.NativeCase.LIVE_SAMPLES;
import static org.heapsampler.bench.workloads.Blocks.Allocator.ARENA;
import static org.heapsampler.bench.workloads.Blocks.Allocator.FFM;
import static org.heapsampler.bench.workloads.Blocks.Allocator.JNI;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.bench.probe.CpuClock;
import org.heapsampler.bench.profilers.NativeSamplerSession;
import org.heapsampler.bench.profilers.NativeSession;
import org.heapsampler.bench.profilers.NativeSession.Tool;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.Blocks;
import org.heapsampler.bench.workloads.Churn;

/**
 * Measures what one profiler adds to an allocation and its free, from pairs of rounds of the same
 * work, one with a recording and one with none. Neither the start nor the stop is counted.
 */
final class NativeCostProbe {
  static final List<NativeCase> CASES =
      List.of(
          NativeCase.alone(ARENA, 4096),
          NativeCase.alone(JNI, 64),
          NativeCase.alone(JNI, 4096),
          NativeCase.alone(FFM, 64),
          NativeCase.alone(FFM, 4096),
          new NativeCase(ARENA, 4096, 16, false),
          new NativeCase(JNI, 64, 16, false),
          new NativeCase(ARENA, 4096, 1, true),
          new NativeCase(JNI, 64, 1, true),
          new NativeCase(JNI, 4096, 16, true));

  /** The CPU time of a round with no recording. */
  private static final double ROUND_NANOS = 30e6;

  /** What is emitted for each pair of rounds. */
  enum Series {
    NANOS_WHEN_OFF,
    NANOS_ADDED,
    /** The samples that were taken, over those that the rate calls for. */
    SHARE_OF_SAMPLES,
    BYTES_WRITTEN,
    BLOCKS;

    String of(NativeCase work) {
      return work.title() + " " + this;
    }
  }

  /** A case, with the size of its rounds. */
  static final class Trial implements AutoCloseable {
    private final CpuClock clock;
    private final NativeCase work;
    private final Churn churn;
    private int descents = 1;
    private long blocks;

    Trial(CpuClock clock, NativeCase work) {
      this.clock = clock;
      this.work = work;
      this.churn = work.start();
    }

    /** Runs a round, and sizes the next by it. */
    void warmUp() throws InterruptedException {
      descents = (int) Math.ceil(descents * ROUND_NANOS / (nanosPerBlock() * (double) blocks));
    }

    /** Runs a round. The rest at its end brings the clock up to date with the threads. */
    double nanosPerBlock() throws InterruptedException {
      long start = clock.nanosWithoutCompilers();
      blocks = churn.run(descents);
      Thread.sleep(1);
      return (double) (clock.nanosWithoutCompilers() - start) / (double) blocks;
    }

    @Override
    public void close() {
      churn.close();
    }
  }

  private final Tool tool;
  private final Blocks crowd = JNI.slots(LIVE_SAMPLES);

  private NativeCostProbe(Tool tool) {
    this.tool = tool;
  }

  public static void main(String[] arguments) throws Exception {
    NativeCostProbe probe = new NativeCostProbe(Tool.valueOf(arguments[0]));
    // Loading a profiler throws compiled code away, so it comes first.
    try (NativeSession session = probe.tool.start()) {
      session.finish();
    }
    List<Trial> trials = warmedUp(CASES);
    try {
      for (int pairs = Integer.parseInt(arguments[1]); pairs > 0; pairs--) {
        for (Trial trial : trials) {
          probe.pair(trial, pairs % 2 == 0);
        }
      }
    } finally {
      trials.forEach(Trial::close);
    }
  }

  static List<Trial> warmedUp(List<NativeCase> cases) throws IOException, InterruptedException {
    CpuClock clock = new CpuClock();
    List<Trial> trials = new ArrayList<>();
    cases.forEach(work -> trials.add(new Trial(clock, work)));
    for (int pass = 0; pass < 8; pass++) {
      for (Trial trial : trials) {
        trial.warmUp();
      }
    }
    return trials;
  }

  private void pair(Trial trial, boolean onFirst) throws Exception {
    double first = onFirst ? on(trial) : trial.nanosPerBlock();
    double second = onFirst ? trial.nanosPerBlock() : on(trial);
    double off = onFirst ? second : first;
    Readings.emit(Series.NANOS_WHEN_OFF.of(trial.work), off);
    Readings.emit(Series.NANOS_ADDED.of(trial.work), (onFirst ? first : second) - off);
  }

  /**
   * At the default rate, 100,000 live samples would take 49 GiB. So a second recording takes them
   * at rate 0 and is stopped, after which each free is still checked against them. async-profiler
   * keeps no table, so they would make no difference to it.
   */
  private double on(Trial trial) throws Exception {
    if (!trial.work.crowded() || tool != Tool.OURS) {
      return recorded(trial);
    }
    try (NativeSamplerSession follower = new NativeSamplerSession(0)) {
      for (int slot = 0; slot < LIVE_SAMPLES; slot++) {
        crowd.allocate(slot, 16 + slot % 256);
      }
      follower.stopWithLiveSamples(LIVE_SAMPLES);
      return recorded(trial);
    } finally {
      for (int slot = 0; slot < LIVE_SAMPLES; slot++) {
        crowd.free(slot);
      }
    }
  }

  private double recorded(Trial trial) throws Exception {
    try (NativeSession session = tool.start()) {
      double nanos = trial.nanosPerBlock();
      double due = (double) trial.blocks * trial.work.bytes() / SamplerSession.DEFAULT_RATE;
      Readings.emit(Series.SHARE_OF_SAMPLES.of(trial.work), (double) session.samples() / due);
      Readings.emit(Series.BYTES_WRITTEN.of(trial.work), (double) session.finish());
      Readings.emit(Series.BLOCKS.of(trial.work), (double) trial.blocks);
      return nanos;
    }
  }
}
