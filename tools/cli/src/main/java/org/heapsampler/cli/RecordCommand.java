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
      if (kinds.equals(Set.of(Event.CENSUS))) {
        recordCensuses(sampler, taker, interruption, written);
      } else {
        recordSamples(sampler, taker, interruption, written);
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

  private void recordSamples(
      HeapSampler sampler, CensusTaker taker, Interruption interruption, Map<Path, Profile> written)
      throws IOException, InterruptedException {
    Set<Event> kinds = sampling.kinds();
    boolean takesSeries = kinds.contains(Event.CENSUS);
    if (takesSeries) {
      taker.take();
    }
    boolean hasCensus = takesSeries || (sampling.paths && tryCensus(taker));
    try (Samplings samplings = new Samplings()) {
      kinds.stream()
          .filter(kind -> kind != Event.CENSUS)
          .forEach(kind -> samplings.start(sampler, kind, sampling, length));
      try {
        follow(
            elapsed -> {
              if (takesSeries) {
                taker.pass(elapsed);
              }
              return samplings.pass(elapsed);
            },
            interruption);
        samplings.stop();
      } catch (HeapSamplerException e) {
        // A JVM that is killed for its native memory leaves the profile that matters most.
        byte[] soFar = samplings.nativeSoFar().orElseThrow(() -> e);
        console.note("The recording ends early: " + e.getMessage());
        write(sampling.name(Event.NATIVE).file(pid, Instant.now()), soFar, written);
        return;
      }
      // The heap's collection would free native memory that has piled up for want of one.
      if (kinds.contains(Event.NATIVE)) {
        write(
            sampling.name(Event.NATIVE).file(pid, Instant.now()),
            samplings.dump(Event.NATIVE, DumpOptions.defaults()),
            written);
      }
      if (kinds.contains(Event.HEAP)) {
        finishHeap(samplings, taker, hasCensus, written);
      } else if (takesSeries && tryCensus(taker)) {
        write(sampling.name(Event.CENSUS).file(pid, Instant.now()), taker.series(), written);
      }
    }
  }

  private void finishHeap(
      Samplings samplings, CensusTaker taker, boolean hasFirstCensus, Map<Path, Profile> written)
      throws IOException {
    console.note(
        sampling.paths ? "Collecting garbage and finding paths..." : "Collecting garbage...");
    byte[] content =
        samplings.dump(
            Event.HEAP,
            DumpOptions.defaults().paths(sampling.paths).pathsLimit(sampling.pathsLimit));
    boolean hasCensuses = hasFirstCensus && tryCensus(taker);
    Instant end = Instant.now();
    Path file = sampling.name(Event.HEAP).file(pid, end);
    Profile profile = write(file, content, written);
    if (sampling.kinds().contains(Event.CENSUS)) {
      write(
          sampling.name(Event.CENSUS).file(pid, end),
          Censuses.takenFor(taker.series(), profile),
          written);
    } else if (hasCensuses) {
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

  private static Profile write(Path file, byte[] content, Map<Path, Profile> written)
      throws IOException {
    Outputs.write(file, content, Outputs.PRIVATE);
    Profile profile = Profile.read(content);
    written.put(file, profile);
    return profile;
  }

  private static void write(Path file, Profile census, Map<Path, Profile> written)
      throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    census.write(content);
    Outputs.write(file, content.toByteArray(), Outputs.PRIVATE);
    written.put(file, census);
  }
}
