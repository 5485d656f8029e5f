// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.heapsampler.api.SampleType.ALLOC_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.HeapSamplerException.Reason;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordingControlTest {
  private static final RecordingOptions DEFAULTS = RecordingOptions.defaults();
  private static Child application;

  @BeforeAll
  static void startApplication() throws IOException {
    application = Child.application(Build.JDK);
  }

  @AfterAll
  static void endApplication() {
    application.close();
  }

  static Stream<Named<HeapSampler>> samplers() {
    return Stream.of(
        Named.of("this JVM", HeapSampler.inThisJvm()),
        Named.of("attached", HeapSampler.attach(application.pid())));
  }

  static void assertFails(Reason reason, String message, ThrowingCallable call) {
    HeapSamplerException failure = catchThrowableOfType(HeapSamplerException.class, call);
    assertThat(failure).hasMessageContaining(message).hasMessageNotContaining("java.lang.");
    assertThat(failure.reason()).isEqualTo(reason);
  }

  @Test
  void aStoppedRecordingTakesNoSamplesButFollowsItsObjects() throws IOException {
    HeapSampler sampler = HeapSampler.attach(application.pid());
    try (Recording recording = sampler.start(DEFAULTS.rate(0))) {
      application.ask("leak 100");
      recording.stop();
      application.ask("leak 100");
      Profile held = recording.profile(DumpOptions.defaults().paths(true));
      application.ask("free");

      assertThat(Rows.at(held, "leak", ALLOC_OBJECTS)).isEqualTo(100);
      assertThat(Rows.at(held, "leak", INUSE_SPACE)).isEqualTo(100L * Application.ARRAY_BYTES);
      assertThat(held.rows()).anyMatch(row -> row.path().orElse("").contains("Application.KEPT"));
      assertThat(Rows.at(recording.profile(), "leak", INUSE_SPACE)).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("samplers")
  void theStatusFollowsARecordingFromStartToClose(HeapSampler sampler) {
    Recording recording = sampler.start(DEFAULTS.rate(" 0.5M ").depth(7).threads(true));
    RecordingStatus status = recording.status();
    assertThat(status.state()).isEqualTo(RecordingStatus.State.RUNNING);
    assertThat(status.rate()).isEqualTo(512 * 1024);
    assertThat(status.properties()).containsEntry("depth", "7").containsEntry("threads", "true");
    assertThat(recording.profile().recordingId()).contains(status.id());
    assertThat(sampler.status().memoryLimit()).isEqualTo(64 << 20);

    sampler.recording(recording.name()).stop();
    assertThat(recording.status().state()).isEqualTo(RecordingStatus.State.STOPPED);

    recording.close();
    assertThat(sampler.status().recordings()).isEmpty();
    assertFails(Reason.WRONG_STATE, "closed", recording::profile);
    assertFails(Reason.BAD_ARGUMENT, recording.name(), () -> sampler.recording(recording.name()));
  }

  @ParameterizedTest
  @MethodSource("samplers")
  void aDurationStopsTheRecording(HeapSampler sampler) throws InterruptedException {
    try (Recording recording = sampler.start(DEFAULTS.duration(Duration.ofMillis(20)))) {
      while (recording.status().state() == RecordingStatus.State.RUNNING) {
        Thread.sleep(10);
      }
      assertThat(recording.status().state()).isEqualTo(RecordingStatus.State.STOPPED);
    }
  }

  @ParameterizedTest
  @MethodSource("samplers")
  void theVmsRefusalsArriveWithTheirKind(HeapSampler sampler) {
    assertFails(Reason.BAD_ARGUMENT, "rate", () -> sampler.start(DEFAULTS.rate("fast")));
    assertFails(Reason.BAD_ARGUMENT, "colour", () -> sampler.start(DEFAULTS.with("colour", "1")));
    assertFails(
        Reason.FAILED, "/dev/null/x", () -> sampler.start(DEFAULTS.with("file", "/dev/null/x")));
    List<Recording> recordings = new ArrayList<>();
    try {
      recordings.add(sampler.start(DEFAULTS.name("twice")));
      assertFails(Reason.WRONG_STATE, "twice", () -> sampler.start(DEFAULTS.name("twice")));
      while (recordings.size() < 8) {
        recordings.add(sampler.start(DEFAULTS));
      }
      assertFails(Reason.WRONG_STATE, "8", () -> sampler.start(DEFAULTS));
    } finally {
      recordings.forEach(Recording::close);
    }
  }

  @ParameterizedTest
  @MethodSource("samplers")
  void aValueStaysOneValueWhateverItHolds(HeapSampler sampler) {
    for (String name : List.of("a b", "a,rate=1", "it's", "say \"hi\"", "größe-堆-😀")) {
      try (Recording recording = sampler.start(DEFAULTS.name(name))) {
        assertThat(recording.status().name()).isEqualTo(name);
      }
    }
    assertFails(Reason.BAD_ARGUMENT, "rate", () -> sampler.start(DEFAULTS.rate("1k depth=1")));
    assertFails(Reason.BAD_ARGUMENT, "rate", () -> DEFAULTS.rate("1k\nGC.run"));
    assertFails(Reason.BAD_ARGUMENT, "quote", () -> DEFAULTS.name("\"'"));
    assertFails(Reason.BAD_ARGUMENT, "option", () -> DEFAULTS.with("rate=1 depth", "1"));
    assertThat(sampler.status().recordings()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("samplers")
  void closeWorksOnAnInterruptedThreadAndOnlyOnce(HeapSampler sampler) {
    Recording first = sampler.start(DEFAULTS.name("reused"));
    Thread.currentThread().interrupt();
    first.close();
    assertThat(Thread.interrupted()).isTrue();
    try (Recording second = sampler.start(DEFAULTS.name("reused"))) {
      first.close();
      assertThat(second.status().state()).isEqualTo(RecordingStatus.State.RUNNING);
    }
  }

  @Test
  void aSocketThatWasCleanedAwayIsMadeAgain() throws IOException {
    HeapSampler sampler = HeapSampler.attach(application.pid());
    Files.delete(Path.of("/tmp/.java_pid" + application.pid()));
    assertThat(sampler.status().recordings()).isEmpty();
  }

  @Test
  @SuppressWarnings("BanJNDI") // The address is that of our own child, and holds a stub.
  void aJvmIsReachedThroughJmx() throws Exception {
    VirtualMachine vm = VirtualMachine.attach(Long.toString(application.pid()));
    JMXServiceURL address = new JMXServiceURL(vm.startLocalManagementAgent());
    vm.detach();
    try (JMXConnector jmx = JMXConnectorFactory.connect(address)) {
      HeapSampler sampler = HeapSampler.connect(jmx.getMBeanServerConnection());
      assertFails(Reason.BAD_ARGUMENT, "rate", () -> sampler.start(DEFAULTS.rate("fast")));
      try (Recording recording = sampler.start(DEFAULTS.rate(0))) {
        application.ask("churn 10");
        assertThat(Rows.at(recording.profile(), "churn", ALLOC_OBJECTS)).isEqualTo(10);
      }
    }
  }
}
