// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.workloads.Blocks.Allocator.ARENA;
import static org.heapsampler.bench.workloads.Blocks.Allocator.FFM;
import static org.heapsampler.bench.workloads.Blocks.Allocator.JNI;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.bench.profilers.NativeSession;
import org.heapsampler.bench.profilers.NativeSession.Live;
import org.heapsampler.bench.profilers.NativeSession.Tool;
import org.heapsampler.bench.workloads.Blocks;
import org.heapsampler.bench.workloads.Blocks.Allocator;

/** How far each profiler's live native bytes are from the truth, site by site. */
final class NativeAccuracyProbe {
  private static final int KIB = 1024;

  /** Each site allocates twice as much, and frees a random half. */
  private static final int LIVE_BYTES_PER_SITE = 128 * KIB * KIB;

  private static final int BURST_BYTES = 64 * KIB;

  private record Site(Allocator allocator, int bytes, String remark) {
    String title() {
      return allocator.title(bytes) + remark;
    }

    int slots() {
      return 2 * LIVE_BYTES_PER_SITE / bytes;
    }
  }

  /** These are visited in bursts, in random order. */
  private static final List<Site> MIXED =
      List.of(
          new Site(ARENA, 4 * KIB, ""),
          new Site(JNI, KIB, ""),
          new Site(JNI, 64 * KIB, ""),
          new Site(JNI, 4096 * KIB, ""),
          new Site(FFM, 4 * KIB, ""));

  /** These take turns, as two lines of a loop do, which a sampler with a fixed step can miss. */
  private static final List<Site> IN_TURN =
      List.of(
          new Site(JNI, 4 * KIB, ", first line of a loop"),
          new Site(JNI, 4 * KIB, ", second line of a loop"));

  private static final List<Site> SITES = Stream.concat(MIXED.stream(), IN_TURN.stream()).toList();

  /** A site is known in a stack by how often this method stands in it. */
  private static final String MARK = NativeAccuracyProbe.class.getName() + ".allocateBelow";

  private final List<Blocks> blocks =
      SITES.stream().map(site -> site.allocator().slots(site.slots())).toList();
  private final int[] filled = new int[SITES.size()];

  private NativeAccuracyProbe() {}

  static void report(Bench bench) throws IOException, InterruptedException {
    List<String> headings = new ArrayList<>(List.of("Site"));
    List<Readings> columns = new ArrayList<>();
    for (Tool tool : Tool.values()) {
      headings.add(tool.title());
      columns.add(
          bench.probe(
              NativeSection.JVM_OPTIONS, NativeAccuracyProbe.class, tool, bench.repetitions(7)));
    }
    Table table =
        bench
            .report()
            .table(
                "Error of 128 MiB of live native bytes at rate 512 KiB: mean; worst run", headings);
    for (Site site : SITES) {
      List<String> row = new ArrayList<>(List.of(site.title()));
      columns.forEach(readings -> row.add(describe(readings.all(site.title()))));
      table.row(row);
    }
  }

  private static String describe(List<Double> errors) {
    double worst = Collections.max(errors, Comparator.comparingDouble(Math::abs));
    return "%s; %+.0f%%".formatted(Estimate.of(errors).format("%"), worst);
  }

  public static void main(String[] arguments) throws IOException {
    for (int seed = Integer.parseInt(arguments[1]); seed > 0; seed--) {
      new NativeAccuracyProbe().measure(Tool.valueOf(arguments[0]), new Random(seed));
    }
  }

  private void measure(Tool tool, Random random) throws IOException {
    try (NativeSession session = tool.start()) {
      allocateMixed(random);
      for (int i = 0; i < IN_TURN.size() * IN_TURN.getFirst().slots(); i++) {
        allocate(MIXED.size() + i % IN_TURN.size());
      }
      List<List<Integer>> kept = new ArrayList<>();
      for (int site = 0; site < SITES.size(); site++) {
        kept.add(freeHalf(site, random));
      }
      session.finish();
      List<Live> live = session.live();
      for (int site = 0; site < SITES.size(); site++) {
        Readings.emit(
            SITES.get(site).title(), 100 * (bytesOf(site, live) / LIVE_BYTES_PER_SITE - 1));
        kept.get(site).forEach(blocks.get(site)::free);
      }
    }
  }

  private void allocateMixed(Random random) {
    List<Integer> visits = new ArrayList<>();
    for (int site = 0; site < MIXED.size(); site++) {
      visits.addAll(Collections.nCopies(MIXED.get(site).slots() / blocksPerBurst(site), site));
    }
    Collections.shuffle(visits, random);
    for (int site : visits) {
      for (int left = blocksPerBurst(site); left > 0; left--) {
        allocate(site);
      }
    }
  }

  private static int blocksPerBurst(int site) {
    return Math.max(1, BURST_BYTES / SITES.get(site).bytes());
  }

  private void allocate(int site) {
    allocateBelow(site + 1, site);
  }

  private void allocateBelow(int frames, int site) {
    if (frames > 1) {
      allocateBelow(frames - 1, site);
    } else {
      blocks.get(site).allocate(filled[site]++, SITES.get(site).bytes());
    }
  }

  /** Returns the slots that stay full. */
  private List<Integer> freeHalf(int site, Random random) {
    List<Integer> slots = new ArrayList<>(IntStream.range(0, filled[site]).boxed().toList());
    Collections.shuffle(slots, random);
    slots.subList(0, slots.size() / 2).forEach(blocks.get(site)::free);
    return slots.subList(slots.size() / 2, slots.size());
  }

  private static double bytesOf(int site, List<Live> live) {
    return live.stream()
        .filter(each -> Collections.frequency(each.methods(), MARK) == site + 1)
        .mapToDouble(Live::bytes)
        .sum();
  }
}
