// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A process that a test has started. Its two output streams are read as one. */
final class Child implements AutoCloseable {
  private final Process process;
  private final BufferedReader reader;
  private final Writer writer;
  private final StringBuilder output = new StringBuilder();

  Child(ProcessBuilder builder) throws IOException {
    process = builder.redirectErrorStream(true).start();
    reader = process.inputReader(UTF_8);
    writer = process.outputWriter(UTF_8);
  }

  static Child of(Object... command) throws IOException {
    return new Child(new ProcessBuilder(Stream.of(command).map(Object::toString).toList()));
  }

  /** Starts a JVM that is quick to start and has only the tests' classes on its class path. */
  static Child java(Path jdk, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Build.java(jdk), "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", Build.testClasses().toString()));
    command.addAll(List.of(arguments));
    return new Child(new ProcessBuilder(command));
  }

  /** Starts an {@link Application} and waits for its main method. */
  static Child application(Path jdk, String... options) throws IOException {
    Stream<String> main = Stream.of(Application.class.getName());
    Child child = java(jdk, Stream.concat(Stream.of(options), main).toArray(String[]::new));
    child.awaitLine(Application.ANSWER);
    return child;
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Returns all that has been read so far. */
  String output() {
    return output.toString();
  }

  /** Reads up to a line that starts so, and returns the rest of that line. */
  String awaitLine(String start) throws IOException {
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      output.append(line).append('\n');
      if (line.startsWith(start)) {
        return line.substring(start.length());
      }
    }
    throw new AssertionError("No line starts with \"" + start + "\" in:\n" + output);
  }

  /** Has an {@link Application} do something, and returns its answer. */
  String ask(String command) throws IOException {
    writer.write(command + "\n");
    writer.flush();
    return awaitLine(Application.ANSWER);
  }

  /** Closes the input, checks the exit status and returns the whole output. */
  String finish(int status) throws IOException, InterruptedException {
    writer.close();
    output.append(reader.lines().collect(Collectors.joining("\n")));
    assertThat(process.waitFor()).as("exit status after:%n%s", output).isEqualTo(status);
    return output();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
