// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.heapsampler.bench.probe.Threads;
import org.heapsampler.bench.profilers.ArrayKind;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.profilers.Session;

/** How far each profiler's estimates are from totals that are known, at one sample in 512 KiB. */
final class AccuracySection implements Section {
  private static final int KIB = 1024;
  private static final int MIB = 1024 * KIB;
  private static final int BYTES_PER_SITE = 1024 * MIB;

  private record Site(String title, ArrayKind kind) {}

  private static final List<Site> MIXED =
      List.of(
          new Site("256-byte arrays", new ArrayKind(short.class, 2, 256)),
          new Site("64 KiB arrays", new ArrayKind(float.class, 4, 64 * KIB)),
          new Site("512 KiB arrays", new ArrayKind(double.class, 8, 512 * KIB)),
          new Site("4 MiB arrays", new ArrayKind(boolean.class, 1, 4 * MIB)));
  private static final Site SHORT_THREADS =
      new Site("Threads that allocate 256 KiB and end", new ArrayKind(float.class, 4, 2 * KIB));
  private static final Site LIVE =
      new Site("Live: 1 GiB of 32 KiB arrays", new ArrayKind(double.class, 8, 32 * KIB));

  @Override
  public String name() {
    return "accuracy";
  }

  @Override
  public boolean needsSampler() {
    return false;
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<Profiler> profilers =
        bench.profilers().stream().filter(each -> !each.isVariant()).toList();
    List<String> headings = new ArrayList<>(List.of("Site"));
    List<Object> arguments = new ArrayList<>(List.of(bench.repetitions(4)));
    for (Profiler profiler : profilers) {
      headings.add(profiler.title());
      arguments.add(profiler);
    }
    // Regions large enough for JFR's TLABs of 512 KiB; an eden that holds the live site.
    List<String> options =
        List.of(
            "-XX:+UseG1GC",
            "-Xms3g",
            "-Xmx3g",
            "-Xmn1536m",
            "-XX:G1HeapRegionSize=2m",
            "-XX:+UseTransparentHugePages");
    Readings readings = bench.probe(options, Probe.class, arguments.toArray());
    Table table = bench.report().table("Error of the estimated bytes, at rate 512 KiB", headings);
    List<Site> sites = new ArrayList<>(MIXED);
    sites.addAll(List.of(SHORT_THREADS, LIVE));
    for (Site site : sites) {
      List<String> row = new ArrayList<>(List.of(site.title()));
      for (Profiler profiler : profilers) {
        String series = profiler + site.title();
        row.add(readings.has(series) ? readings.estimate(series).format("%") : "no estimate");
      }
      table.row(row);
    }
  }

  static final class Probe {
    private static final int RATE = SamplerSession.DEFAULT_RATE;
    private static final int THREAD_BYTES = 256 * KIB;
    private static final int BURST_BYTES = 64 * KIB;

    private final Profiler profiler;
    private final Object[] sink = new Object[1];

    private Probe(Profiler profiler) {
      this.profiler = profiler;
    }

    public static void main(String[] arguments) throws Exception {
      for (int seed = Integer.parseInt(arguments[0]); seed > 0; seed--) {
        for (String profiler : Arrays.copyOfRange(arguments, 1, arguments.length)) {
          Probe probe = new Probe(Profiler.valueOf(profiler));
          probe.mixed(new Random(seed));
          probe.shortThreads();
          probe.live();
        }
      }
    }

    /** One thread visits the sites in random order, since a fixed one could beat with a sampler. */
    private void mixed(Random random) throws Exception {
      List<ArrayKind> visits = new ArrayList<>();
      for (Site site : MIXED) {
        visits.addAll(Collections.nCopies(BYTES_PER_SITE / burst(site.kind()), site.kind()));
      }
      Collections.shuffle(visits, random);
      totals(MIXED, () -> Threads.run(1, () -> visits.forEach(k -> allocate(k, burst(k)))));
    }

    private static int burst(ArrayKind kind) {
      return Math.max(kind.bytes(), BURST_BYTES);
    }

    private void shortThreads() throws Exception {
      totals(
          List.of(SHORT_THREADS),
          () -> {
            for (int thread = 0; thread < BYTES_PER_SITE / THREAD_BYTES; thread++) {
              Threads.run(1, () -> allocate(SHORT_THREADS.kind(), THREAD_BYTES));
            }
          });
    }

    private void totals(List<Site> sites, Threads.Work work) throws Exception {
      try (Session session = profiler.startForTotals(RATE)) {
        work.run();
        session.stop();
        for (Site site : sites) {
          emit(site, session.bytes(site.kind()));
        }
      }
    }

    private void live() throws Exception {
      Object[] kept = new Object[BYTES_PER_SITE / LIVE.kind().bytes()];
      System.gc();
      try (Session session = profiler.start(RATE)) {
        Threads.run(1, () -> Arrays.setAll(kept, _ -> LIVE.kind().allocate()));
        System.gc();
        session.stop();
        emit(LIVE, session.liveBytes(LIVE.kind()));
      } finally {
        Reference.reachabilityFence(kept);
      }
    }

    private void allocate(ArrayKind kind, int bytes) {
      for (int left = bytes; left > 0; left -= kind.bytes()) {
        sink[0] = kind.allocate();
      }
    }

    private void emit(Site site, double estimate) {
      if (!Double.isNaN(estimate)) {
        Readings.emit(profiler + site.title(), 100 * (estimate / BYTES_PER_SITE - 1));
      }
    }
  }
}
