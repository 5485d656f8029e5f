// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process whose output is collected. Closing it ends it and its children. */
final class Running implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Process process;
  private final Path out;
  private final Path err;

  Running(ProcessBuilder builder) throws IOException {
    out = Files.createTempFile("heapsampler", ".out");
    err = Files.createTempFile("heapsampler", ".err");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  static Result finish(ProcessBuilder builder) throws Exception {
    try (Running running = new Running(builder)) {
      running.process.getOutputStream().close();
      return running.await();
    }
  }

  static void until(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      assertThat(System.nanoTime() - deadline).as("waiting for %s", what).isNegative();
      Thread.sleep(20);
    }
  }

  static void signal(String name, long pid) throws Exception {
    finish(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid)).expect(0);
  }

  long pid() {
    return process.pid();
  }

  /** Waits until either stream has a match, and returns it. */
  String awaitOutput(String regex) throws Exception {
    Pattern pattern = Pattern.compile(regex);
    until(regex, () -> !process.isAlive() || pattern.matcher(read(out) + read(err)).find());
    Matcher match = pattern.matcher(read(out) + read(err));
    assertThat(match.find()).as("%s in %s%s", regex, read(out), read(err)).isTrue();
    return match.group();
  }

  Result await() throws Exception {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("ended").isTrue();
    return new Result(process.exitValue(), read(out), read(err));
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  @Override
  public void close() throws IOException {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    Files.delete(out);
    Files.delete(err);
  }
}
