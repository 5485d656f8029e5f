// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.NATIVE_SPACE;
import static org.heapsampler.it.RecordingControlTest.assertFails;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException.Reason;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CensusTest {
  private static final int ARRAYS = 1000;
  private static final int THREADS = 20;
  private static final int BUFFER_BYTES = 3 << 20;
  private static final RecordingOptions CENSUS = RecordingOptions.defaults().event(Event.CENSUS);
  private static Child application;
  private static HeapSampler sampler;

  @BeforeAll
  static void startApplication() throws IOException {
    application = Child.application(Build.JDK, "-XX:StartHeapSampling=event=heap+census");
    application.ask("leak " + ARRAYS);
    application.ask("buffer " + BUFFER_BYTES);
    application.ask("park " + THREADS);
    sampler = HeapSampler.attach(application.pid());
  }

  @AfterAll
  static void endApplication() {
    application.close();
  }

  /** Returns the rows of the arrays that the {@link Application} has leaked. */
  static Profile leaked(Profile profile) {
    return profile.filter(
        row ->
            row.path().orElse("").contains("Application.KEPT")
                && row.className().orElse("").equals("byte[]"));
  }

  @Test
  void aCensusCountsExactlyWhatAFieldHolds() {
    Profile census = sampler.census();

    assertThat(census.event()).contains(Event.CENSUS);
    assertThat(census.types()).containsExactly(NATIVE_SPACE, INUSE_OBJECTS, INUSE_SPACE);
    assertThat(leaked(census).total(INUSE_OBJECTS)).isEqualTo(ARRAYS);
    assertThat(census.onlyLive().rows()).hasSameSizeAs(census.rows());
    Row arrays = leaked(census).rows().get(0);
    assertThat(arrays.objectBytes()).isEqualTo(Application.ARRAY_BYTES);
    assertThat(arrays.weight()).isEqualTo(1);
    assertThat(arrays.ageMillis()).isEmpty();
    assertThat(arrays.rootThreads()).isEmpty();
    assertThat(census.rows())
        .anyMatch(row -> row.value(NATIVE_SPACE) == BUFFER_BYTES)
        .anyMatch(row -> row.rootThreads().orElse(0) == THREADS);
  }

  @Test
  void aCensusIsWrittenBackWhole() throws IOException {
    Profile census = Profile.read(sampler.dumpCensus(CensusOptions.defaults()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    census.write(out);
    Profile copy = Profile.read(out.toByteArray());

    assertThat(copy.schema()).isEqualTo(census.schema());
    assertThat(copy.comments()).isEqualTo(census.comments());
    assertThat(copy.time()).isEqualTo(census.time());
    assertThat(contentOf(copy)).isEqualTo(contentOf(census));
  }

  private static List<List<Object>> contentOf(Profile census) {
    return census.rows().stream()
        .map(
            row ->
                List.<Object>of(
                    row.stack(), row.labels(), census.types().stream().map(row::value).toList()))
        .toList();
  }

  @Test
  void thisJvmWritesItsCensusToAFileOfAnyName(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("100% of it's heap.pb.gz");
    CensusOptions limited = CensusOptions.defaults().pathsLimit(Duration.ofHours(1));
    HeapSampler.inThisJvm().dumpCensus(limited, file);

    assertThat(Profile.read(file).comment("paths")).contains("complete");
    assertThat(Profile.read(file).numericComment("pid")).hasValue(ProcessHandle.current().pid());
    assertFails(
        Reason.BAD_ARGUMENT,
        "pathslimit",
        () -> sampler.census(limited.pathsLimit(Duration.ofSeconds(-1))));
  }

  @Test
  void aCensusRecordingHasAStatusAndDumps() {
    try (Recording recording = sampler.start(CENSUS)) {
      RecordingStatus status = recording.status();
      assertThat(status.event()).contains(Event.CENSUS);
      assertThat(status.state()).isEqualTo(RecordingStatus.State.RUNNING);
      assertThat(List.of(status.rate(), status.samples(), status.liveSamples())).containsOnly(0L);
      assertThat(status.memoryLimitReached()).isFalse();
      Profile census = recording.profile();
      assertThat(census.recordingId()).contains(status.id());
      assertThat(leaked(census).total(INUSE_OBJECTS)).isEqualTo(ARRAYS);
    }
    assertFails(Reason.BAD_ARGUMENT, "rate", () -> sampler.start(CENSUS.rate(0)));
    assertFails(
        Reason.BAD_ARGUMENT, "one event", () -> sampler.start(CENSUS.with("event", "heap+census")));
  }

  @Test
  void theFlagsRecordingsAreFoundByTheirKind() {
    for (Event event : List.of(Event.HEAP, Event.CENSUS)) {
      assertThat(sampler.recording(event.defaultName()).status().event()).contains(event);
    }
  }

  @Test
  void aHeapProfileHasNothingOfACensus() {
    try (Recording recording = sampler.start(CENSUS.event(Event.HEAP))) {
      Profile profile = recording.profile(DumpOptions.defaults().gc(false));
      assertThat(profile.event()).contains(Event.HEAP);
      assertThat(profile.has(NATIVE_SPACE)).isFalse();
      assertThat(profile.types()).isEqualTo(SampleType.ofHeapProfile());
    }
  }
}
