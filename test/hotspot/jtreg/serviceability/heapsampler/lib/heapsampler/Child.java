// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A process that a test started. Closing kills it. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final Path log;

  private Child(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  public static Child start(Path folder, List<String> command) {
    System.out.println("$ " + String.join(" ", command));
    try {
      Path log = Files.createTempFile(Path.of(""), "child", ".log");
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.environment().put("LC_ALL", "C.UTF-8");
      return new Child(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts the JVM under test, with the test's class path. */
  public static Child java(Path folder, String... arguments) {
    return start(folder, javaCommand(tool("java"), arguments));
  }

  public static List<String> javaCommand(Path launcher, String... arguments) {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    Stream.of("test.vm.opts", "test.java.opts")
        .flatMap(key -> Stream.of(System.getProperty(key, "").split("\\s+")))
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.addAll(List.of("-cp", System.getProperty("test.class.path")));
    command.addAll(List.of(arguments));
    return command;
  }

  /** A program of the JDK under test. */
  public static Path tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  /** Starts jcmd on this child. */
  public Child jcmd(String... arguments) {
    List<String> command = new ArrayList<>(List.of(tool("jcmd").toString(), "" + process.pid()));
    command.addAll(List.of(arguments));
    return start(Path.of("."), command);
  }

  public Process process() {
    return process;
  }

  /** Standard output and error so far. */
  public String output() {
    try {
      return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void awaitOutput(String text) {
    Check.eventually(() -> !process.isAlive() || output().contains(text), "output " + text);
    Check.contains(output(), text);
  }

  public int awaitExit() {
    Check.eventually(() -> !process.isAlive(), "the end of process " + process.pid());
    return process.exitValue();
  }

  /** Waits for this exit status, and returns the output. */
  public String exitsWith(int status) {
    int actual = awaitExit();
    Check.equal(status, actual, "exit status after <" + output() + ">");
    return output();
  }

  public String succeeds() {
    return exitsWith(0);
  }

  /** Waits for exit status 1, which a crash does not give, and returns the output. */
  public String fails() {
    return exitsWith(1);
  }

  @Override
  public void close() {
    process.destroyForcibly();
    awaitExit();
  }
}
