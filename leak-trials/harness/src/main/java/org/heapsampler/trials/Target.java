// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running subject, whose output goes to a file. Closing it kills all that it started. */
final class Target implements AutoCloseable {
  private static final int VISITS_PER_SECOND = 120;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Subject subject;
  private final Path output;
  private final Process process;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private long visits;

  Target(Subject subject, List<String> command, Path output) throws IOException {
    this.subject = subject;
    this.output = output;
    this.process =
        new ProcessBuilder(command)
            .directory(output.resolveSibling("").toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  long pid() {
    return process.pid();
  }

  void awaitReady() throws IOException, InterruptedException {
    await("trial ready (\\d+)");
  }

  String await(String regex) throws IOException, InterruptedException {
    return await(process, output, regex);
  }

  /** Waits until a process has printed this, and returns the first group. */
  static String await(Process process, Path output, String regex)
      throws IOException, InterruptedException {
    for (long end = System.nanoTime() + PATIENCE.toNanos();
        System.nanoTime() < end;
        Thread.sleep(50)) {
      boolean wasAlive = process.isAlive();
      Matcher found = Pattern.compile(regex).matcher(Files.readString(output));
      if (found.find()) {
        return found.group(1);
      }
      if (!wasAlive) {
        break;
      }
    }
    throw new IOException(output + " never had " + regex);
  }

  /** Lets the subject work for so long. A small one goes on until it is ended. */
  void drive(Duration time) throws IOException, InterruptedException {
    if (!subject.isService()) {
      process.getOutputStream().write(0);
      process.getOutputStream().flush();
      Thread.sleep(time);
      return;
    }
    String address = "http://127.0.0.1:" + await("trial ready (\\d+)") + "/visits/";
    long start = System.nanoTime();
    for (long sent = 0; System.nanoTime() - start < time.toNanos(); sent++) {
      TimeUnit.NANOSECONDS.sleep(
          start + sent * 1_000_000_000 / VISITS_PER_SECOND - System.nanoTime());
      get(address + visits++);
    }
  }

  byte[] get(String address) throws IOException, InterruptedException {
    HttpResponse<byte[]> response =
        http.send(
            HttpRequest.newBuilder(URI.create(address)).timeout(PATIENCE).build(),
            HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException(address + " answered " + response.statusCode());
    }
    return response.body();
  }

  /** Ends a small subject's traffic, so that its main method returns, and a service by SIGTERM. */
  void end() throws IOException, InterruptedException {
    if (subject.isService()) {
      process.toHandle().destroy();
    } else {
      process.getOutputStream().close();
    }
    if (!process.waitFor(PATIENCE)) {
      throw new IOException(output + ": it did not end");
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    http.close();
  }
}
