// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.cli.programs.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordTest {
  @TempDir Path folder;

  private Running serve(Object java) throws Exception {
    Running target = new Running(Tool.process(folder, java, Tool.program(Child.class, "serve")));
    target.awaitOutput("ready");
    return target;
  }

  private Running serve() throws Exception {
    return serve(Tool.JDK.resolve("bin/java"));
  }

  private Running record(Running target, String... options) throws IOException {
    return new Running(
        Tool.process(
            folder, "env", "--default-signal", Tool.LAUNCHER, "record", target.pid(), options));
  }

  private String failure(long pid) throws Exception {
    Result result = Running.finish(Tool.launcher(folder, "record", pid)).expect(1);
    assertThat(result.err()).hasLineCount(1);
    assertThat(Tool.fileNames(folder)).isEmpty();
    return result.err();
  }

  /** At this rate one array of the leak is enough: it escapes sampling once in e^62 times. */
  @Test
  void showsProgressWritesTheProfileAndLeavesNoRecording() throws Exception {
    try (Running target = serve();
        Running record =
            record(
                target,
                "--for",
                "1.5s",
                "--rate",
                "64",
                "--paths",
                "--paths-limit",
                "1h",
                "--threads",
                "-o",
                "new/out.pb.gz")) {
      Result result = record.await().expect(0);

      Path file = folder.resolve("new/out.pb.gz");
      assertThat(result.err()).containsPattern("of 1.50 s: [\\d,]+ samples");
      assertThat(result.out()).contains("Child.lambda$serve$0(Child.java:", "Wrote " + file);
      assertThat(Files.getPosixFilePermissions(file))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      assertThat(Tool.call("top", file, "--by", "holder").expect(0).out()).contains("Child.kept");
      assertThat(Tool.call("top", file, "--by", "thread").expect(0).out()).contains("Thread-0");
      assertThat(HeapSampler.attach(target.pid()).status().recordings()).isEmpty();
    }
  }

  @Test
  void ctrlCKeepsWhatWasSampledAndLeavesOtherRecordingsAlone() throws Exception {
    try (Running target = serve()) {
      HeapSampler sampler = HeapSampler.attach(target.pid());
      sampler.start(RecordingOptions.defaults().name("default"));
      try (Running record = record(target, "--for", "1h", "-o", "out.pb.gz")) {
        record.awaitOutput("Recording process");
        Running.signal("INT", record.pid());
        record.await().expect(0);
      }

      assertThat(Profile.read(folder.resolve("out.pb.gz")).comment("pid"))
          .contains(Long.toString(target.pid()));
      assertThat(sampler.status().recordings())
          .map(status -> status.name() + " " + status.state())
          .containsExactly("default RUNNING");
    }
  }

  @Test
  void saysSoWhenTheJvmExitsMeanwhile() throws Exception {
    try (Running target = serve();
        Running record = record(target, "--for", "1h")) {
      record.awaitOutput("Recording process");
      Running.signal("KILL", target.pid());

      assertThat(record.await().expect(1).err())
          .contains("exited during the recording", "heapsampler run");
    }
  }

  @Test
  void stockJvmGetsTheRemedy() throws Exception {
    try (Running target = serve(Tool.STOCK_JAVA)) {
      assertThat(failure(target.pid())).contains("has no heap sampler", "make jdk");
      assertThat(Tool.call("census", target.pid(), "-o", folder).expect(1).err())
          .contains("has no heap sampler");
    }
  }

  @Test
  void wrongPidGetsTheRemedy() throws Exception {
    try (Running other = new Running(new ProcessBuilder("cat"))) {
      assertThat(failure(other.pid())).contains("not a HotSpot JVM", "jcmd -l");
      Running.signal("TERM", other.pid());
      other.await().expect(143);
      assertThat(failure(other.pid())).contains("no process", "jcmd -l");
    }
  }

  @Test
  void anotherUsersJvmGetsTheRemedy() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can become another user");
    List<String> asNobody = List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    assumeTrue(
        Running.finish(Tool.process(Tool.JDK, asNobody, Tool.LAUNCHER, "--version")).status() == 0,
        "another user cannot read this JDK");
    try (Running target = serve()) {
      Result result =
          Running.finish(Tool.process(Tool.JDK, asNobody, Tool.LAUNCHER, "record", target.pid()));

      assertThat(result.expect(1).err()).contains("belongs to another user, root", "sudo -u");
    }
  }
}
