// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.heapsampler.bench.probe.HoldUp;
import org.heapsampler.bench.probe.Jcmd;
import org.heapsampler.bench.probe.Subprocess;
import org.heapsampler.bench.profilers.SamplerSession;

/** The pause and the memory that finding paths from the roots takes, beside the JDK's two ways. */
final class PathsSection implements Section {
  private static final String OURS = "`HeapSampler.dump paths=true`";
  private static final String JFR = "`JFR.dump path-to-gc-roots=true`";
  private static final String HEAP_DUMP = "`GC.heap_dump`";
  private static final String HEAP_DUMP_ALL = "`GC.heap_dump -all`";
  private static final String MEMORY = " memory";
  private static final double HEAP_BYTES = 2e9;

  @Override
  public String name() {
    return "paths";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    // The heap is touched beforehand, so that only native memory adds to the resident size.
    List<String> options = List.of("-XX:+UseG1GC", "-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch");
    Readings readings = bench.probe(options, Probe.class, bench.repetitions(7));
    Report report = bench.report();
    Table table =
        report.table(
            "Finding holders in 2 GB of 30 million objects", "Command", "Pause", "Extra memory");
    for (String command : List.of(OURS, JFR, HEAP_DUMP, HEAP_DUMP_ALL)) {
      table.row(
          command,
          readings.estimate(command).format("ms"),
          Estimate.exactly(readings.max(command + MEMORY) / 1e6).format("MB"));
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
        Estimate.exactly(100 * readings.max(OURS + MEMORY) / HEAP_BYTES),
        5,
        "%");
  }

  static final class Probe {
    /** With its node, key and array an entry is four objects of 272 bytes together. */
    private static final int ENTRIES = 7_500_000;

    private static final int MAPS = 16;
    private static final Path JFR_FILE = Path.of("paths.jfr");
    private static final Path HEAP_FILE = Path.of("heap.hprof");

    private record Customer(long id, Object data) {}

    private Probe() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
      try (SamplerSession session = new SamplerSession(SamplerSession.DEFAULT_RATE);
          Recording jfr = new Recording()) {
        jfr.setName("leaks");
        jfr.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "0 ns");
        jfr.start();
        Object heap = fillHeap();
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
              measure(command, () -> dumpHeap(command.equals(HEAP_DUMP_ALL)));
              require(Files.size(HEAP_FILE) > HEAP_BYTES, command);
              Files.delete(HEAP_FILE);
            }
          }
        } finally {
          Reference.reachabilityFence(heap);
        }
      }
    }

    private static Object fillHeap() {
      Map<Integer, Map<Long, Customer>> regions = new HashMap<>();
      for (long id = 0; id < ENTRIES; id++) {
        long scattered = id * 0x9E3779B97F4A7C15L;
        regions
            .computeIfAbsent((int) (id * MAPS / ENTRIES), _ -> new HashMap<>())
            .put(scattered, new Customer(id, new byte[176]));
      }
      return regions;
    }

    /** On every core; {@code all} leaves out the collection. The MBean lacks this command. */
    private static void dumpHeap(boolean all) {
      Subprocess.run(
          Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
          Long.toString(ProcessHandle.current().pid()),
          "GC.heap_dump",
          "-all=" + all,
          "-parallel=" + Runtime.getRuntime().availableProcessors(),
          HEAP_FILE.toString());
    }

    private static void measure(String name, Runnable command)
        throws IOException, InterruptedException {
      Jcmd.run("systemTrimNativeHeap");
      // Resets the peak resident size; see proc_pid_clear_refs(5).
      Files.writeString(Path.of("/proc/self/clear_refs"), "5");
      long before = peakResidentBytes();
      Readings.emit(name, HoldUp.longestMillis(() -> LockSupport.parkNanos(1_000_000), command));
      Readings.emit(name + MEMORY, (double) (peakResidentBytes() - before));
    }

    private static long peakResidentBytes() throws IOException {
      return 1024 * Jcmd.number(Files.readString(Path.of("/proc/self/status")), "VmHWM:\\s*(\\d+)");
    }

    private static void require(boolean complete, String command) {
      if (!complete) {
        throw new IllegalStateException(command + " did not do the whole job");
      }
    }
  }
}
