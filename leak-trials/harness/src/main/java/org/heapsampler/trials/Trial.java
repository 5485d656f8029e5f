// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One subject, profiled by one route on one collector. */
record Trial(Subject subject, Route route, String collector, Path jdk, Path work) {
  static final String OUTPUT = "output.txt";
  static final String SUSPECTS = "suspects.json";
  static final String NOTES = "notes.txt";

  String name() {
    return subject.name() + "/" + route + "-" + collector;
  }

  Path folder() {
    return work.resolve(name());
  }

  String tool(String name) {
    return jdk.resolve("bin/" + name).toString();
  }

  /** Starts the subject under a launcher, if one is given, and waits until it is ready. */
  Target start(List<String> launcher, List<String> options)
      throws IOException, InterruptedException {
    List<String> command =
        Stream.of(
                launcher,
                List.of(tool("java"), "-XX:+Use" + collector + "GC"),
                options,
                subject.arguments())
            .flatMap(List::stream)
            .toList();
    Target target = new Target(subject, command, folder().resolve(OUTPUT));
    try {
      target.awaitReady();
      return target;
    } catch (IOException e) {
      target.close();
      throw e;
    }
  }

  Process launch(String output, String tool, String... arguments) throws IOException {
    return command(tool, arguments)
        .redirectErrorStream(true)
        .redirectOutput(folder().resolve(output).toFile())
        .start();
  }

  private ProcessBuilder command(String tool, String... arguments) {
    return new ProcessBuilder(Stream.concat(Stream.of(tool(tool)), Stream.of(arguments)).toList())
        .directory(folder().toFile());
  }

  void profile() throws IOException, InterruptedException {
    Files.createDirectories(folder());
    try (Stream<Path> files = Files.list(folder())) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    route.profile(this);
  }

  void judge() throws IOException, InterruptedException {
    Process leaks =
        command("heapsampler", "leaks", ".", "--json")
            .redirectOutput(folder().resolve(SUSPECTS).toFile())
            .redirectError(folder().resolve(NOTES).toFile())
            .start();
    if (leaks.waitFor() != 0) {
      throw new IOException(name() + ": " + read(NOTES));
    }
  }

  String read(String file) throws IOException {
    return Files.readString(folder().resolve(file));
  }
}
