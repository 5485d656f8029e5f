// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Censuses;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileHistory;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "record",
    description = "Profiles a running JVM, and leaves it as it was. Ctrl-C ends it early.")
final class RecordCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "PID", description = "`jcmd -l` lists the running JVMs.")
  long pid;

  @Option(names = "--for", paramLabel = "TIME", description = "How long. Default: 30s.")
  Duration length = Duration.ofSeconds(30);

  @Mixin SamplingOptions sampling = new SamplingOptions();

  @Mixin AppOption app = new AppOption();

  RecordCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Set<Event> kinds = sampling.kinds();
    HeapSampler sampler = HeapSampler.attach(pid);
    for (Event kind : kinds) {
      Outputs.prepare(sampling.name(kind).file(pid, Instant.now()));
    }
    Interruption interruption = Interruption.watch();
    CensusTaker taker = new CensusTaker(sampler, sampling.pathsLimit, length);
    Map<Path, Profile> written = new LinkedHashMap<>();
    try {
      if (kinds.contains(Event.HEAP)) {
        recordHeap(sampler, taker, interruption, written);
      } else {
        recordCensuses(sampler, taker, interruption, written);
      }
    } catch (HeapSamplerException e) {
      if (e.reason() != HeapSamplerException.Reason.NO_PROCESS) {
        throw e;
      }
      console.error(
          "process "
              + pid
              + " exited during the recording, and its samples are gone. `heapsampler run` profiles a program to its end.");
      return ExitCode.SOFTWARE;
    }
    List<Profile> profiles = app.applyIfFound(List.copyOf(written.values()), console);
    console.print(Text.summary(profiles));
    for (Path file : written.keySet()) {
      console.print(List.of("Wrote " + file.toAbsolutePath().normalize()));
    }
    console.print(Text.verdict(profiles));
    return ExitCode.OK;
  }

  private void recordCensuses(
      HeapSampler sampler, CensusTaker taker, Interruption interruption, Map<Path, Profile> written)
      throws IOException, InterruptedException {
    taker.take();
    try {
      follow(
          elapsed -> {
            taker.pass(elapsed);
            sampler.status(); // It throws once the JVM is gone.
            return "census " + taker.censuses().size() + " is taken";
          },
          interruption);
      taker.take();
    } catch (HeapSamplerException e) {
      // A JVM that dies of its leak leaves the censuses that matter most.
      console.note("The series ends early: " + e.getMessage());
    }
    write(sampling.name(Event.CENSUS).file(pid, Instant.now()), taker.series(), written);
  }

  private void recordHeap(
      HeapSampler sampler, CensusTaker taker, Interruption interruption, Map<Path, Profile> written)
      throws IOException, InterruptedException {
    boolean takesSeries = sampling.kinds().contains(Event.CENSUS);
    if (takesSeries) {
      taker.take();
    }
    boolean hasCensus = takesSeries || (sampling.paths && tryCensus(taker));
    // With a duration, the JVM stops sampling by itself even if this process is killed outright.
    RecordingOptions options =
        RecordingOptions.defaults()
            .name("record-" + ProcessHandle.current().pid() + "-" + System.currentTimeMillis())
            .rate(sampling.rate)
            .threads(sampling.threads)
            .duration(length);
    Instant end;
    Path file;
    Profile profile;
    try (Recording recording = sampler.start(options)) {
      Waypoints waypoints = new Waypoints(recording, length);
      follow(
          elapsed -> {
            waypoints.pass(elapsed);
            if (takesSeries) {
              taker.pass(elapsed);
            }
            RecordingStatus status = recording.status();
            return "%s samples, %s not yet collected"
                .formatted(Units.count(status.samples()), Units.count(status.liveSamples()));
          },
          interruption);
      recording.stop();
      console.note(
          sampling.paths ? "Collecting garbage and finding paths..." : "Collecting garbage...");
      byte[] content =
          ProfileHistory.add(
              recording.dump(
                  DumpOptions.defaults().paths(sampling.paths).pathsLimit(sampling.pathsLimit)),
              waypoints.profiles());
      hasCensus = hasCensus && tryCensus(taker);
      end = Instant.now();
      file = sampling.name(Event.HEAP).file(pid, end);
      Outputs.write(file, content, Outputs.PRIVATE);
      profile = Profile.read(content);
      written.put(file, profile);
    }
    if (takesSeries) {
      write(
          sampling.name(Event.CENSUS).file(pid, end),
          Censuses.takenFor(taker.series(), profile),
          written);
    } else if (hasCensus) {
      write(
          Companions.beside(file, Companions.START),
          Censuses.takenFor(taker.censuses().get(0), profile),
          written);
      write(
          Companions.beside(file, Companions.END),
          Censuses.takenFor(taker.censuses().get(1), profile),
          written);
    }
  }

  private void follow(Progress.Step step, Interruption interruption)
      throws IOException, InterruptedException {
    console.note(
        "Recording process %d for %s. Ctrl-C ends it early."
            .formatted(pid, Units.millis(length.toMillis())));
    new Progress(console, length).show(step, interruption);
  }

  /** The samples are worth having without a census, as from a JVM of release 0.1.0. */
  private boolean tryCensus(CensusTaker taker) throws IOException {
    try {
      taker.take();
      return true;
    } catch (HeapSamplerException e) {
      console.note("No census, so the verdict covers only what is allocated: " + e.getMessage());
      return false;
    }
  }

  private static void write(Path file, Profile census, Map<Path, Profile> written)
      throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    census.write(content);
    Outputs.write(file, content.toByteArray(), Outputs.PRIVATE);
    written.put(file, census);
  }
}
