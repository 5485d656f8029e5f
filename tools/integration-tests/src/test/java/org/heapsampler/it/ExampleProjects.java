// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** Builds the Maven examples outside the checkout, against the installed artifacts alone. */
final class ExampleProjects {
  private static final String BOTH_PROJECTS =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId><artifactId>both</artifactId><version>1</version>
        <packaging>pom</packaging>
        <modules><module>jmh</module><module>junit</module></modules>
      </project>
      """;

  private ExampleProjects() {}

  /** Returns Maven's output. Maven runs on the stock JDK, and its tests on ours. */
  static String build(Path folder) throws IOException, InterruptedException {
    copy(Build.EXAMPLES.resolve("jmh"), folder.resolve("jmh"));
    copy(Build.EXAMPLES.resolve("junit"), folder.resolve("junit"));
    Files.writeString(folder.resolve("pom.xml"), BOTH_PROJECTS);
    ProcessBuilder maven =
        new ProcessBuilder(
                Build.property("maven.home").resolve("bin/mvn").toString(),
                "--batch-mode",
                "-Dmaven.repo.local=" + repository(folder.resolve("repository")),
                "-Djvm=" + Build.java(Build.JDK),
                "package")
            .directory(folder.toFile());
    maven.environment().put("JAVA_HOME", Build.STOCK_JDK.toString());
    maven.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    try (Child child = new Child(maven)) {
      String output = child.finish(0);
      assertThat(output).doesNotContain("is invalid", "is missing");
      return output;
    } finally {
      // Else JUnit warns of each link when it deletes the folder.
      try (Stream<Path> files = Files.walk(folder.resolve("repository"), 2)) {
        for (Path link : files.filter(Files::isSymbolicLink).toList()) {
          Files.delete(link);
        }
      }
    }
  }

  /** Makes a view of the user's repository in which our group is that of this build. */
  private static Path repository(Path view) throws IOException {
    Path users = Build.property("maven.repository");
    linkChildren(users, view, Set.of("org"));
    linkChildren(users.resolve("org"), view.resolve("org"), Set.of("heapsampler"));
    copy(Build.REPOSITORY.resolve("org/heapsampler"), view.resolve("org/heapsampler"));
    return view;
  }

  private static void linkChildren(Path from, Path to, Set<String> except) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> children = Files.list(from)) {
      for (Path child : children.toList()) {
        if (!except.contains(child.getFileName().toString())) {
          Files.createSymbolicLink(to.resolve(child.getFileName()), child);
        }
      }
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.map(from::relativize).filter(p -> !p.startsWith("target")).toList()) {
        Files.copy(from.resolve(file), to.resolve(file));
      }
    }
  }
}
