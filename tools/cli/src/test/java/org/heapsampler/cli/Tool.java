// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.heapsampler.pprof.Pprof;

/** The command under test, in a JDK made of links to the built one and of this build's files. */
final class Tool {
  static final Path ROOT = Path.of(System.getProperty("heapsampler.root"));
  static final Path STOCK_JAVA = Path.of(System.getProperty("heapsampler.stockJdk"), "bin/java");
  static final Path JAR = Path.of("target/heapsampler.jar").toAbsolutePath();
  static final Path JDK = linkJdk(Path.of("target/test jdk").toAbsolutePath());
  static final Path LAUNCHER = JDK.resolve("bin/heapsampler");
  static final String CLASS_PATH = Path.of("target/test-classes").toAbsolutePath() + ":" + JAR;

  /** Written by release 0.1.0 from {@code KnownTruth}. Every later release must read it. */
  static final Path FORMAT_1 = Path.of("src/test/resources/format-1.pb.gz").toAbsolutePath();

  private Tool() {}

  /** Runs the command within this JVM, which is much quicker than the launcher. */
  static Result call(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.execute(words(args).toArray(String[]::new), out, err);
    return new Result(status, out.toString(), err.toString());
  }

  static ProcessBuilder launcher(Path folder, Object... args) {
    return process(folder, LAUNCHER, args);
  }

  /** Lists and arrays among the words are spread out. */
  static ProcessBuilder process(Path folder, Object... command) {
    ProcessBuilder builder = new ProcessBuilder(words(command)).directory(folder.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    return builder;
  }

  /** Returns the words that follow {@code java} and its options. */
  static List<String> program(Class<?> main, Object... args) {
    return words("-cp", CLASS_PATH, main.getName(), args);
  }

  static ProcessBuilder java(Path folder, Object... args) {
    return process(folder, JDK.resolve("bin/java"), args);
  }

  /**
   * Reads a profile with the generated parser alone, which refuses any string that is not UTF-8.
   */
  static Pprof.Profile parse(Path file) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return Pprof.Profile.parseFrom(in);
    }
  }

  /** Runs lines of the manual, as a user does who has this JDK on the {@code PATH}. */
  static ProcessBuilder shell(Path folder, String commands) {
    ProcessBuilder shell = process(folder, "sh", "-ec", commands);
    shell.environment().merge("PATH", JDK + "/bin", (path, bin) -> bin + ":" + path);
    return shell;
  }

  static List<String> fileNames(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static List<String> words(Object... items) {
    List<String> words = new ArrayList<>();
    for (Object item : items) {
      if (item instanceof List<?> list) {
        words.addAll(words(list.toArray()));
      } else if (item instanceof Object[] array) {
        words.addAll(words(array));
      } else {
        words.add(item.toString());
      }
    }
    return words;
  }

  private static Path linkJdk(Path jdk) {
    try {
      Path built = Path.of(System.getProperty("heapsampler.jdk")).toAbsolutePath();
      Running.finish(new ProcessBuilder("rm", "-rf", jdk.toString())).expect(0);
      for (String folder : List.of("", "bin", "lib")) {
        Files.createDirectories(jdk.resolve(folder));
        for (String name : fileNames(built.resolve(folder))) {
          if (!Set.of("bin", "lib", "heapsampler").contains(name)) {
            Files.createSymbolicLink(
                jdk.resolve(folder).resolve(name), built.resolve(folder).resolve(name));
          }
        }
      }
      Files.copy(Path.of("src/main/sh/heapsampler"), jdk.resolve("bin/heapsampler"));
      Files.copy(
          JAR, Files.createDirectory(jdk.resolve("lib/heapsampler")).resolve("heapsampler.jar"));
      Running.finish(process(jdk, jdk.resolve("bin/heapsampler"), "--make-startup-archive"))
          .expect(0);
      return jdk;
    } catch (Exception e) {
      throw new IllegalStateException("the tests need the built JDK: run `make jdk`", e);
    }
  }
}
