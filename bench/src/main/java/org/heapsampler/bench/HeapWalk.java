// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.heapsampler.bench.probe.HoldUp;
import org.heapsampler.bench.probe.Jcmd;
import org.heapsampler.bench.probe.Subprocess;

/** Measures, inside a probe, the commands that stop the JVM to walk its whole heap. */
final class HeapWalk {
  static final String HEAP_DUMP = "`GC.heap_dump`";
  static final String HEAP_DUMP_ALL = "`GC.heap_dump -all`";
  static final Path HEAP_FILE = Path.of("heap.hprof");

  /** The heap is touched beforehand, so that only native memory adds to the resident size. */
  static final List<String> JVM_OPTIONS =
      List.of("-XX:+UseG1GC", "-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch");

  private static final String MEMORY = " memory";

  private HeapWalk() {}

  /** Emits the command's pause in milliseconds under this name, and its extra memory. */
  static void measure(String name, Runnable command) throws IOException, InterruptedException {
    Jcmd.run("systemTrimNativeHeap");
    // Resets the peak resident size; see proc_pid_clear_refs(5).
    Files.writeString(Path.of("/proc/self/clear_refs"), "5");
    long before = peakResidentBytes();
    Readings.emit(name, HoldUp.longestMillis(() -> LockSupport.parkNanos(1_000_000), command));
    Readings.emit(name + MEMORY, (double) (peakResidentBytes() - before));
  }

  /** Returns the largest rise in the peak resident size that the command caused. */
  static double extraBytes(Readings readings, String name) {
    return readings.max(name + MEMORY);
  }

  /** Returns a table's cells for a command: its name, its pause and its extra memory. */
  static List<String> cells(Readings readings, String name) {
    return List.of(
        name,
        readings.estimate(name).format("ms"),
        Estimate.exactly(extraBytes(readings, name) / 1e6).format("MB"));
  }

  /** Measures one of the two heap dumps, whose file must be larger than this. */
  static void measureHeapDump(String command, double leastBytes)
      throws IOException, InterruptedException {
    measure(command, () -> dumpHeap(command.equals(HEAP_DUMP_ALL)));
    require(Files.size(HEAP_FILE) > leastBytes, command);
    Files.delete(HEAP_FILE);
  }

  /** On every core; {@code all} leaves out the collection. The MBean lacks this command. */
  static void dumpHeap(boolean all) {
    Subprocess.run(
        tool("jcmd"),
        Long.toString(ProcessHandle.current().pid()),
        "GC.heap_dump",
        "-all=" + all,
        "-parallel=" + Runtime.getRuntime().availableProcessors(),
        HEAP_FILE.toString());
  }

  /** Returns the path of one of this JDK's programs. */
  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  static void require(boolean complete, String command) {
    if (!complete) {
      throw new IllegalStateException(command + " did not do the whole job");
    }
  }

  private static long peakResidentBytes() throws IOException {
    return 1024 * Jcmd.number(Files.readString(Path.of("/proc/self/status")), "VmHWM:\\s*(\\d+)");
  }
}
