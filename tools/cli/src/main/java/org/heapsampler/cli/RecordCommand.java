// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.Profile;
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

  RecordCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    HeapSampler sampler = HeapSampler.attach(pid);
    ProfileName name = sampling.name();
    Outputs.prepare(name.file(Long.toString(pid), Instant.now()));
    // With a duration, the JVM stops sampling by itself even if this process is killed outright.
    RecordingOptions options =
        RecordingOptions.defaults()
            .name("record-" + ProcessHandle.current().pid() + "-" + System.currentTimeMillis())
            .rate(sampling.rate)
            .threads(sampling.threads)
            .duration(length);

    Interruption interruption = Interruption.watch();
    byte[] profile;
    Path file;
    try (Recording recording = sampler.start(options)) {
      console.note(
          "Recording process "
              + pid
              + " for "
              + Units.millis(length.toMillis())
              + ". Ctrl-C ends it early.");
      await(recording, interruption);
      recording.stop();
      console.note(
          sampling.paths ? "Collecting garbage and finding paths..." : "Collecting garbage...");
      profile = recording.dump(DumpOptions.defaults().paths(sampling.paths));
      file = name.file(Long.toString(pid), Instant.now());
      Outputs.write(file, profile, Outputs.PRIVATE);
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
    console.print(Text.summary(List.of(Profile.read(profile))));
    console.print(List.of("Wrote " + file.toAbsolutePath().normalize()));
    return ExitCode.OK;
  }

  /** Shows progress until the time is up: each second on a terminal, else ten times in all. */
  @SuppressWarnings("SystemConsoleNull") // From Java 25 it is again null without a terminal.
  private void await(Recording recording, Interruption interruption) throws InterruptedException {
    boolean terminal = System.console() != null;
    long total = length.toMillis();
    long pause = terminal ? 1000 : Math.max(500, Math.min(total / 10, 10_000));
    long start = System.nanoTime();
    long elapsed = 0;
    while (elapsed < total && !interruption.await(Math.min(pause, total - elapsed))) {
      RecordingStatus status = recording.status();
      elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      String progress =
          "%s of %s: %s samples, %s not yet collected"
              .formatted(
                  Units.millis(Math.min(elapsed, total)),
                  Units.millis(total),
                  Units.count(status.samples()),
                  Units.count(status.liveSamples()));
      if (terminal) {
        console.passingNote(progress);
      } else {
        console.note(progress);
      }
    }
    if (terminal) {
      console.passingNote("");
    }
  }
}
