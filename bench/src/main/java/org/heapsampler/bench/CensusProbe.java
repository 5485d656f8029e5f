// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.HeapWalk.HEAP_DUMP_ALL;
import static org.heapsampler.bench.HeapWalk.HEAP_FILE;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.heapsampler.bench.probe.Jcmd;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.probe.Subprocess;
import org.heapsampler.bench.workloads.HeapShape;
import org.heapsampler.bench.workloads.Program;

/** The JVM that {@link CensusSection} measures. It fills its heap, and then takes each step. */
final class CensusProbe {
  // The names of the readings.
  static final String CENSUS = "`HeapSampler.census`";
  static final String HISTOGRAM = "`GC.class_histogram`";
  static final String COMMAND = "`heapsampler census PID`";
  static final String ANALYSIS = "`GC.heap_dump -all` and Shark's dominator tree";
  static final String ANALYSIS_STOPPED = "analysis stopped";
  static final String OBJECTS = "objects";
  static final String BYTES = "bytes";
  static final String FILE_BYTES = "file bytes";
  static final String DISAGREEMENT = "disagreement";

  /** The dump and its analysis are stopped once they have taken this many times our time. */
  private static final int PATIENCE = 15;

  /** The histogram also counts what is only weakly held, and the probe allocates in between. */
  private static final double MOST_DISAGREEMENT = 0.005;

  private static final Path FILE = Path.of("census.pb.gz");

  /** A collector fills the gaps that it does not close with dead objects of these classes. */
  private static final Pattern FILLER =
      Pattern.compile("(\\d+) +(\\d+) +\\S*jdk\\.internal\\.vm\\.Filler");

  private static final Pattern TOTAL = Pattern.compile("Total +(\\d+) +(\\d+)");

  /** What to measure beside the census's own pause. */
  enum Step {
    PEERS,
    COMMAND
  }

  private final HeapSampler sampler = HeapSampler.inThisJvm();
  private String histogram = "";

  private CensusProbe() {}

  /** Takes the shape, the number of repetitions, and any steps. */
  public static void main(String[] arguments) throws Exception {
    List<Step> steps = Stream.of(arguments).skip(2).map(Step::valueOf).toList();
    Object heap = HeapShape.valueOf(arguments[0]).fill();
    try {
      new CensusProbe().run(Integer.parseInt(arguments[1]), steps);
    } finally {
      Reference.reachabilityFence(heap);
      if (heap instanceof Program running) {
        running.close();
      }
    }
  }

  private void run(int repetitions, List<Step> steps) throws IOException, InterruptedException {
    // This one also collects what filling the heap left behind, so it is not measured.
    takeHistogram();
    long bytes = 0;
    for (int left = repetitions; left > 0; left--) {
      bytes = measureCensus();
      if (steps.contains(Step.PEERS)) {
        // An object's size in a heap dump is only roughly that in the heap.
        HeapWalk.measureHeapDump(HEAP_DUMP_ALL, bytes / 2.0);
        HeapWalk.measure(HISTOGRAM, this::takeHistogram);
      }
    }
    if (steps.contains(Step.COMMAND)) {
      measureAnalysis(measureCommand(repetitions), bytes);
    }
  }

  private void takeHistogram() {
    histogram = Jcmd.run("gcClassHistogram");
  }

  /** Returns the bytes that the census counted. */
  private long measureCensus() throws IOException, InterruptedException {
    HeapWalk.measure(CENSUS, () -> sampler.dumpCensus(CensusOptions.defaults(), FILE));
    Profile census = checkedCensus();
    Readings.emit(OBJECTS, (double) census.total(SampleType.INUSE_OBJECTS));
    Readings.emit(BYTES, (double) census.total(SampleType.INUSE_SPACE));
    return census.total(SampleType.INUSE_SPACE);
  }

  /** Reads and deletes the file. Throws unless it is complete and agrees with the histogram. */
  private Profile checkedCensus() throws IOException {
    Profile census = Profile.read(FILE);
    Readings.emit(FILE_BYTES, (double) Files.size(FILE));
    Files.delete(FILE);
    HeapWalk.require(census.comments("paths").contains("complete"), CENSUS);
    requireAgreement(census, SampleType.INUSE_OBJECTS, 1);
    requireAgreement(census, SampleType.INUSE_SPACE, 2);
    return census;
  }

  private void requireAgreement(Profile census, SampleType type, int column) {
    long expected = sumOf(TOTAL, column) - sumOf(FILLER, column);
    double disagreement = Math.abs((double) census.total(type) / expected - 1);
    Readings.emit(DISAGREEMENT, disagreement);
    if (disagreement > MOST_DISAGREEMENT) {
      throw new IllegalStateException(
          "the census has %d of %s, and the histogram %d"
              .formatted(census.total(type), type, expected));
    }
  }

  private long sumOf(Pattern lines, int column) {
    return lines
        .matcher(histogram)
        .results()
        .mapToLong(line -> Long.parseLong(line.group(column)))
        .sum();
  }

  /** Returns the usual time from the start of the command to its end, in milliseconds. */
  private double measureCommand(int repetitions) throws IOException {
    String pid = Long.toString(ProcessHandle.current().pid());
    String[] command = {HeapWalk.tool("heapsampler"), "census", pid, "-o", FILE.toString()};
    List<Double> millis = new ArrayList<>();
    for (int left = repetitions; left > 0; left--) {
      millis.add(Stopwatch.millis(() -> Subprocess.run(command)));
      Readings.emit(COMMAND, millis.getLast());
      Profile _ = checkedCensus();
    }
    return Estimate.of(millis).value();
  }

  /** The peer gets the quicker kind of dump, the quickest collector and half of the memory. */
  private static void measureAnalysis(double ourMillis, long heapBytes) throws IOException {
    long start = System.nanoTime();
    HeapWalk.dumpHeap(true);
    boolean ended =
        Subprocess.endsWithin(
            Duration.ofMillis(Math.round(PATIENCE * ourMillis))
                .minusNanos(System.nanoTime() - start),
            HeapWalk.tool("java"),
            "-XX:+UseParallelGC",
            "-XX:MaxRAMPercentage=50",
            "-classpath",
            "classes:shark/*",
            SharkAnalysis.class.getName(),
            HEAP_FILE.toString(),
            Long.toString(heapBytes / 100));
    Readings.emit(ANALYSIS, (System.nanoTime() - start) / 1e6);
    if (!ended) {
      Readings.emit(ANALYSIS_STOPPED, 1);
    }
    Files.delete(HEAP_FILE);
  }
}
