// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.heapsampler.bench.HeapWalk.HEAP_DUMP;
import static org.heapsampler.bench.HeapWalk.HEAP_DUMP_ALL;
import static org.heapsampler.bench.HeapWalk.measure;
import static org.heapsampler.bench.HeapWalk.require;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.heapsampler.bench.probe.Jcmd;
import org.heapsampler.bench.profilers.SamplerSession;
import org.heapsampler.bench.workloads.HeapShape;

/** The pause and the memory that finding paths from the roots takes, beside the JDK's two ways. */
final class PathsSection implements Section {
  private static final String OURS = "`HeapSampler.dump paths=true`";
  private static final String JFR = "`JFR.dump path-to-gc-roots=true`";
  private static final double HEAP_BYTES = 2e9;

  @Override
  public String name() {
    return "paths";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Readings readings = bench.probe(HeapWalk.JVM_OPTIONS, Probe.class, bench.repetitions(7));
    Report report = bench.report();
    Table table =
        report.table(
            "Finding holders in 2 GB of 30 million objects", "Command", "Pause", "Extra memory");
    for (String command : List.of(OURS, JFR, HEAP_DUMP, HEAP_DUMP_ALL)) {
      table.row(HeapWalk.cells(readings, command));
    }
    for (String peer : List.of(JFR, HEAP_DUMP, HEAP_DUMP_ALL)) {
      report.atMost(
          "Pause for paths, against " + peer,
          readings.estimate(OURS).over(readings.estimate(peer)).times(100),
          50,
          "%");
    }
    report.atMost(
        "Extra memory for paths, against the 2 GB",
        Estimate.exactly(100 * HeapWalk.extraBytes(readings, OURS) / HEAP_BYTES),
        5,
        "%");
  }

  static final class Probe {
    private static final Path JFR_FILE = Path.of("paths.jfr");

    private Probe() {}

    public static void main(String[] arguments) throws Exception {
      try (SamplerSession session = new SamplerSession(SamplerSession.DEFAULT_RATE);
          Recording jfr = new Recording()) {
        jfr.setName("leaks");
        jfr.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "0 ns");
        jfr.start();
        Object heap = HeapShape.LARGE_MAPS.fill();
        System.gc();
        try {
          for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
            measure(OURS, () -> session.dump("gc=false paths=true pathslimit=10m"));
            require(session.lastDump().comments("paths").contains("complete"), OURS);
            measure(
                JFR,
                () ->
                    Jcmd.run(
                        "jfrDump", "name=leaks", "filename=" + JFR_FILE, "path-to-gc-roots=true"));
            require(
                RecordingFile.readAllEvents(JFR_FILE).stream()
                    .anyMatch(event -> event.getValue("root") != null),
                JFR);
            for (String command : List.of(HEAP_DUMP, HEAP_DUMP_ALL)) {
              HeapWalk.measureHeapDump(command, HEAP_BYTES);
            }
          }
        } finally {
          Reference.reachabilityFence(heap);
        }
      }
    }
  }
}
