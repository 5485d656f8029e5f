// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.it.RecordingControlTest.assertFails;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException.Reason;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.junit.jupiter.api.Test;

class AttachRefusalTest {
  /** Prints the memory limit of the JVM with the given pid. */
  static final class Client {
    private Client() {}

    public static void main(String[] pid) {
      System.out.println(HeapSampler.attach(Long.parseLong(pid[0])).status().memoryLimit());
    }
  }

  @Test
  void aStockJvmGetsTheRemedy() throws Exception {
    try (Child stock = Child.application(Build.STOCK_JDK)) {
      assertFails(Reason.NO_SAMPLER, "make jdk", () -> HeapSampler.attach(stock.pid()));
      assertThat(stock.finish(0)).doesNotContain("thread dump");
    }
  }

  @Test
  void aStockJvmDrivesOneWithTheSamplerEvenUnderXrs() throws Exception {
    String classPath = Build.testClasses() + ":" + Build.artifact("api", ".jar");
    try (Child target = Child.application(Build.JDK, "-Xrs", "-XX:HeapSamplingMaxMemory=2m");
        Child client =
            Child.java(
                Build.STOCK_JDK, "-cp", classPath, Client.class.getName(), "" + target.pid())) {
      assertThat(client.finish(0)).isEqualTo("2097152");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsNotSignalled() throws Exception {
    // It catches SIGQUIT, as Go programs and nginx do, so the JDK's own check would let it through.
    String script = "trap 'echo signalled' QUIT; echo ready; read line; echo ended";
    try (Child shell = Child.of("sh", "-c", script)) {
      shell.awaitLine("ready");
      assertFails(
          Reason.UNREACHABLE, "(sh) is not a HotSpot JVM", () -> HeapSampler.attach(shell.pid()));
      assertThat(shell.finish(0)).isEqualTo("ready\nended");
    }
  }

  @Test
  void aPidThatNoProcessCanHaveIsRefused() {
    for (long pid : new long[] {0, -1, Long.MAX_VALUE}) {
      assertFails(Reason.NO_PROCESS, "jcmd -l", () -> HeapSampler.attach(pid));
    }
  }

  @Test
  void aThreadIdASuspendedJvmAndAnExitedOneAreToldApart() throws Exception {
    try (Child target = Child.application(Build.JDK)) {
      long pid = target.pid();
      Recording recording = HeapSampler.attach(pid).start(RecordingOptions.defaults());
      long thread = otherThreadOf(pid);
      assertFails(Reason.UNREACHABLE, "thread of process " + pid, () -> HeapSampler.attach(thread));

      signal("STOP", pid);
      while (!Files.readString(Path.of("/proc/" + pid + "/status")).contains("State:\tT")) {
        Thread.sleep(5);
      }
      assertFails(Reason.UNREACHABLE, "kill -CONT", () -> HeapSampler.attach(pid));
      signal("CONT", pid);

      target.finish(0);
      assertFails(Reason.NO_PROCESS, "exited", recording::profile);
      recording.close();
    }
  }

  @Test
  void aJvmThatForbidsAttachingSaysWhichFlag() throws IOException {
    try (Child target = Child.application(Build.JDK, "-XX:+DisableAttachMechanism")) {
      assertFails(
          Reason.UNREACHABLE, "DisableAttachMechanism", () -> HeapSampler.attach(target.pid()));
      assertThat(target.isAlive()).isTrue();
    }
  }

  private static long otherThreadOf(long pid) throws IOException {
    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + pid + "/task"))) {
      return tasks
          .mapToLong(task -> Long.parseLong(task.getFileName().toString()))
          .filter(id -> id != pid)
          .findFirst()
          .orElseThrow();
    }
  }

  private static void signal(String name, long pid) throws Exception {
    try (Child kill = Child.of("sh", "-c", "kill -" + name + " " + pid)) {
      kill.finish(0);
    }
  }
}
