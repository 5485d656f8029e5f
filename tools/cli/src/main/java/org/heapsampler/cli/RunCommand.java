// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.heapsampler.analysis.NextCommand;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The two halves of {@code run} that are not the command itself. The launcher calls this once
 * before it, for a plan, and once after it, with its exit status.
 */
@Command(
    name = "run",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Runs a command on this JDK, and profiles each JVM that it starts.")
final class RunCommand implements Callable<Integer> {
  private final Console console;

  /** Tells the launcher that the output is a plan: the command's length, and the JVM's options. */
  private static final int PLANNED = 100;

  /** The saves that make up a native series. The JVM spreads them over the run. */
  private static final int NATIVE_SAVES = 16;

  @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "java, mvn, a script...")
  List<String> command = List.of();

  @Option(
      names = "--save-every",
      paramLabel = "TIME",
      description =
          "How often to save, so that a crash leaves a profile. Default: 10s; 1s for native.")
  @Nullable Duration saveEvery;

  @Mixin SamplingOptions sampling = new SamplingOptions();

  @Mixin AppOption app = new AppOption();

  RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    String id = System.getProperty("heapsampler.run.id");
    if (id == null) {
      console.error("`run` needs the launcher, bin/heapsampler");
      return ExitCode.USAGE;
    }
    List<RunFiles> files =
        sampling.kinds().stream()
            .map(
                kind ->
                    new RunFiles(
                        sampling.name(kind), id, sampling.kinds().size() > 1 ? "." + kind : ""))
            .toList();
    Integer status = Integer.getInteger("heapsampler.run.status");
    if (status == null) {
      return plan(files.get(0));
    }
    List<RunFiles.Written> written = new ArrayList<>();
    for (RunFiles ofKind : files) {
      written.addAll(ofKind.collect());
    }
    summarise(written, status);
    return ExitCode.OK;
  }

  private int plan(RunFiles files) throws IOException {
    Set<Event> kinds = sampling.kinds();
    boolean hasNative = kinds.contains(Event.NATIVE);
    // The JVM names the recordings itself where one option starts several.
    String options =
        (kinds.size() > 1 ? "event=" : "name=run,event=")
            + kinds.stream().map(Event::id).collect(Collectors.joining("+"));
    if (hasNative || kinds.contains(Event.HEAP)) {
      options += ",rate=%d,threads=%b".formatted(sampling.rate, sampling.threads);
    }
    if (kinds.contains(Event.HEAP)) {
      options += ",paths=%b,exitgc=true,checkpoints=true".formatted(sampling.paths);
    }
    if (!kinds.equals(Set.of(Event.NATIVE))) {
      options += ",pathslimit=%dms".formatted(sampling.pathsLimit.toMillis());
    }
    if (hasNative) {
      options += ",keep=" + NATIVE_SAVES;
    }
    options += ",interval=%dms,file=%s".formatted(saveMillis(kinds), files.prepare(hasNative));
    console.out().write(command.size() + " " + options + "\n");
    return PLANNED;
  }

  /** A native verdict needs a series even of a short run, but a census pauses at each save. */
  private long saveMillis(Set<Event> kinds) {
    if (saveEvery != null) {
      return Math.max(10, saveEvery.toMillis());
    }
    return kinds.contains(Event.NATIVE) && !kinds.contains(Event.CENSUS) ? 1_000 : 10_000;
  }

  /** Prints on standard error, since standard output is the command's. */
  private void summarise(List<RunFiles.Written> written, int status) {
    if (sampling.kinds().contains(Event.CENSUS)
        && written.stream().noneMatch(each -> each.profile().isCensus())) {
      console.note(
          "No census: a JVM takes one at each save and when its heap runs out, but not at its exit. --save-every 1s saves sooner.");
    }
    if (written.isEmpty() && !sampling.kinds().equals(Set.of(Event.CENSUS))) {
      if (status > 128) {
        console.error(
            "no profile: the command was killed or crashed before its first save. --save-every 1s saves sooner.");
      } else if (status != 126 && status != 127) {
        console.error(
            "no profile: the command started no JVM of this JDK, or the JVM crashed or is still running. Call `java` by that name, or through JAVA_HOME.");
      }
    }
    if (written.isEmpty()) {
      return;
    }
    List<Profile> profiles =
        app.applyIfFound(
            written.stream().map(each -> NextCommand.startedBy(command, each.profile())).toList(),
            console);
    console.notes(Text.summary(profiles));
    for (RunFiles.Written one : written) {
      boolean unfinished =
          !one.profile().isCensus()
              && one.profile().comments("trigger").stream()
                  .anyMatch(List.of("interval", "checkpoint")::contains);
      console.note(
          "Wrote "
              + one.file().toAbsolutePath().normalize()
              + (unfinished
                  ? " (the last save: the JVM crashed, was killed or is still running)"
                  : ""));
    }
    console.notes(Text.verdict(profiles));
  }
}
