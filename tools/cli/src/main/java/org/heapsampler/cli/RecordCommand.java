// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileHistory;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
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
    HeapSampler sampler = HeapSampler.attach(pid);
    ProfileName name = sampling.name();
    Outputs.prepare(name.file(pid, Instant.now()));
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
      Waypoints waypoints = new Waypoints(recording, length);
      new Progress(console, length).show(recording, waypoints, interruption);
      recording.stop();
      console.note(
          sampling.paths ? "Collecting garbage and finding paths..." : "Collecting garbage...");
      profile =
          ProfileHistory.add(
              recording.dump(
                  DumpOptions.defaults().paths(sampling.paths).pathsLimit(sampling.pathsLimit)),
              waypoints.profiles());
      file = name.file(pid, Instant.now());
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
    List<Profile> profiles = app.applyIfFound(List.of(Profile.read(profile)), console);
    console.print(Text.summary(profiles));
    console.print(List.of("Wrote " + file.toAbsolutePath().normalize()));
    console.print(Text.verdict(profiles));
    return ExitCode.OK;
  }
}
