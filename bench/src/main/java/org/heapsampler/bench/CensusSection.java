// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.CensusProbe.ANALYSIS;
import static org.heapsampler.bench.CensusProbe.CENSUS;
import static org.heapsampler.bench.CensusProbe.COMMAND;
import static org.heapsampler.bench.CensusProbe.HISTOGRAM;
import static org.heapsampler.bench.HeapWalk.HEAP_DUMP_ALL;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.heapsampler.bench.CensusProbe.Step;
import org.heapsampler.bench.workloads.HeapShape;

/** What a census costs, beside a class histogram and a heap dump. */
final class CensusSection implements Section {
  private static final String MAPS = "census-maps";
  private static final String SERVICE = "census-service";
  private static final String WORKERS = "census-workers";
  private static final String SHAPES = "census-shapes";

  @Override
  public String name() {
    return "census";
  }

  @Override
  public List<String> parts() {
    return List.of(MAPS, SERVICE, WORKERS, SHAPES);
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Run run = new Run(bench);
    List<String> parts = bench.selection().parts();
    if (parts.contains(MAPS)) {
      run.growth(run.againstPeers(HeapShape.LARGE_MAPS));
    }
    if (parts.contains(SERVICE)) {
      run.againstPeers(HeapShape.SERVICE);
    }
    if (parts.contains(WORKERS)) {
      run.workers(HeapShape.LARGE_MAPS);
      run.workers(HeapShape.SERVICE);
    }
    if (parts.contains(SHAPES)) {
      for (HeapShape shape :
          List.of(
              HeapShape.QUEUE, HeapShape.GRAPH, HeapShape.SMALL_MAPS, HeapShape.VIRTUAL_THREADS)) {
        run.probe(shape, shape.toString(), List.of());
      }
    }
  }

  private static final class Run {
    private final Bench bench;
    private final Report report;

    /** Has a row for each JVM that was measured. */
    private final Table heaps;

    Run(Bench bench) {
      this.bench = bench;
      this.report = bench.report();
      this.heaps =
          report.table(
              "The census",
              "Heap",
              "Objects",
              "Bytes",
              "Pause",
              "Extra memory",
              "File",
              "Off the histogram by");
    }

    Readings againstPeers(HeapShape shape) throws IOException, InterruptedException {
      Readings readings = probe(shape, shape.toString(), List.of(), Step.values());
      Table table =
          report.table("The census and its peers in " + shape, "Command", "Pause", "Extra memory");
      Stream.of(CENSUS, HISTOGRAM, HEAP_DUMP_ALL)
          .forEach(command -> table.row(HeapWalk.cells(readings, command)));
      String subject = "Census of " + shape + ": ";
      Estimate pause = readings.estimate(CENSUS).times(100);
      report.atMost(
          subject + "pause, against " + HISTOGRAM,
          pause.over(readings.estimate(HISTOGRAM)),
          25,
          "%");
      report.atMost(
          subject + "pause, against " + HEAP_DUMP_ALL,
          pause.over(readings.estimate(HEAP_DUMP_ALL)),
          50,
          "%");
      report.atMost(
          subject + "extra memory, against the live heap",
          Estimate.exactly(
              100 * HeapWalk.extraBytes(readings, CENSUS) / readings.max(CensusProbe.BYTES)),
          5,
          "%");
      report.atMost(
          subject + "file", Estimate.exactly(readings.max(CensusProbe.FILE_BYTES) / 1e6), 2, "MB");
      againstAnalysis(shape, readings);
      return readings;
    }

    private void againstAnalysis(HeapShape shape, Readings readings) {
      String over = readings.has(CensusProbe.ANALYSIS_STOPPED) ? "over " : "";
      Table table = report.table("From the command to the holders in " + shape, "Command", "Time");
      table.row(COMMAND, readings.estimate(COMMAND).format("ms"));
      table.row(ANALYSIS, over + readings.estimate(ANALYSIS).format("ms"));
      double times = readings.estimate(ANALYSIS).over(readings.estimate(COMMAND)).value();
      report.holds(
          "Census of " + shape + ": the command, against a heap dump and Shark",
          String.format(Locale.ROOT, "%s%.1f times as fast", over, times),
          "at least 10 times",
          times >= 10);
    }

    void growth(Readings whole) throws IOException, InterruptedException {
      HeapShape shape = HeapShape.TENTH_OF_LARGE_MAPS;
      Readings tenth = probe(shape, shape.toString(), List.of());
      report.atMost(
          "Census: pause at ten times the objects",
          whole.estimate(CENSUS).over(tenth.estimate(CENSUS)),
          10,
          "times");
    }

    void workers(HeapShape shape) throws IOException, InterruptedException {
      Readings one = probe(shape, shape + ", one worker", List.of("-XX:ParallelGCThreads=1"));
      Readings two = probe(shape, shape + ", two workers", List.of("-XX:ParallelGCThreads=2"));
      report.atLeast(
          "Census of " + shape + ": speed of two workers, against one",
          one.estimate(CENSUS).over(two.estimate(CENSUS)),
          1.6,
          "times");
    }

    Readings probe(HeapShape shape, String title, List<String> moreOptions, Step... steps)
        throws IOException, InterruptedException {
      List<String> options = new ArrayList<>(HeapWalk.JVM_OPTIONS);
      options.addAll(moreOptions);
      List<Object> arguments = new ArrayList<>(List.of(shape.name(), bench.repetitions(5)));
      arguments.addAll(List.of(steps));
      Readings readings = bench.probe(options, CensusProbe.class, arguments.toArray());
      heaps.row(
          title,
          Estimate.exactly(readings.max(CensusProbe.OBJECTS) / 1e6).format("million"),
          Estimate.exactly(readings.max(CensusProbe.BYTES) / 1e6).format("MB"),
          readings.estimate(CENSUS).format("ms"),
          Estimate.exactly(HeapWalk.extraBytes(readings, CENSUS) / 1e6).format("MB"),
          Estimate.exactly(readings.max(CensusProbe.FILE_BYTES) / 1e3).format("kB"),
          Estimate.exactly(100 * readings.max(CensusProbe.DISAGREEMENT)).format("%"));
      return readings;
    }
  }
}
