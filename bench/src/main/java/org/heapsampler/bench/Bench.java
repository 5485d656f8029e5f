// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.profilers.SamplerSession;

/**
 * What a section works with.
 *
 * @param root the checkout
 * @param jdk the JDK under measurement, which also runs the harness
 * @param scratch a folder that is deleted after the run; run.sh has put the agents in it
 */
record Bench(Path root, Path jdk, Path scratch, Selection selection, Report report) {
  private static final int TIME_LIMIT_MINUTES = 30;

  /** That many repetitions, scaled by {@code --effort}, and at least two. */
  int repetitions(int usual) {
    return Math.max(2, (int) Math.round(usual * selection.effort()));
  }

  /** The chosen profilers that this JDK can run. */
  List<Profiler> profilers() {
    List<Profiler> usable =
        selection.profilers().stream()
            .filter(profiler -> !profiler.isOurs() || SamplerSession.isAvailable())
            .toList();
    if (usable.isEmpty()) {
      throw new IllegalStateException(jdk + " has no sampler; `make jdk` builds a JDK with it");
    }
    return usable;
  }

  /** The unpatched build of the same source, if there is one. */
  Optional<Path> stockJdk() {
    return Optional.of(Path.of(System.getProperty("bench.stockJdk", "")))
        .filter(home -> Files.isExecutable(home.resolve("bin/java")));
  }

  /** Runs a main class of this project in a new JVM, and returns what it emitted. */
  Readings probe(List<String> jvmOptions, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    return probe(jdk, jvmOptions, main, arguments);
  }

  Readings probe(Path javaHome, List<String> jvmOptions, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    return new Readings(run(probeCommand(javaHome, jvmOptions, main, arguments)));
  }

  List<String> probeCommand(
      Path javaHome, List<String> jvmOptions, Class<?> main, Object... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                javaHome.resolve("bin/java").toString(),
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+WhiteBoxAPI",
                "-Xbootclasspath/a:" + scratch.resolve("boot"),
                "-Djava.library.path=" + scratch,
                "-Djava.io.tmpdir=" + scratch,
                "-XX:FlightRecorderOptions:maxchunksize=1g",
                "--add-exports=jdk.jfr/jdk.jfr.internal=ALL-UNNAMED",
                "-XX:-UseDynamicNumberOfCompilerThreads",
                "--enable-native-access=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-classpath",
                System.getProperty("java.class.path")));
    command.addAll(jvmOptions);
    command.addAll(
        new Scanner(System.getenv().getOrDefault("BENCH_JVM_OPTIONS", "")).tokens().toList());
    command.add(main.getName());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    return command;
  }

  /** Runs a command in the scratch folder and returns its output. Throws if the command fails. */
  String run(List<String> command) throws IOException, InterruptedException {
    Path log = Files.createTempFile(scratch, "output", ".txt");
    Process process =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    boolean ended = process.waitFor(TIME_LIMIT_MINUTES, TimeUnit.MINUTES);
    int status = process.destroyForcibly().waitFor();
    String output = new String(Files.readAllBytes(log), UTF_8);
    if (status != 0) {
      // HotSpot warns of each WhiteBox method that the harness does not declare.
      List<String> lines = output.lines().filter(line -> !line.contains("on register of")).toList();
      throw new IOException(
          String.join(" ", command)
              + (ended ? "\nended with status " + status : "\ndid not end")
              + ". Its last output:\n"
              + String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size())));
    }
    return output;
  }

  /** Runs a command and returns the milliseconds from its start to its end. */
  double millis(List<String> command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    run(command);
    return (System.nanoTime() - start) / 1e6;
  }
}
