// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A program to be tried.
 *
 * @param set the part of the report in which it counts
 * @param arguments of {@code java}
 * @param leaks empty if it is healthy
 * @param isService whether its traffic comes over HTTP
 */
record Subject(
    String name, String set, List<String> arguments, List<Truth> leaks, boolean isService) {
  /** Returns all programs under the folder {@code leak-trials}. */
  static List<Subject> all(Path root) throws IOException {
    List<Subject> subjects = new ArrayList<>();
    String support = root.resolve("support/target/leak-trials-support.jar") + File.pathSeparator;
    for (String folder : List.of("leaking", "healthy", "heldout")) {
      for (Path source : sources(root.resolve("programs/src/main/java/example/" + folder))) {
        String classPath = support + root.resolve("programs/target/leak-trials-programs.jar");
        subjects.add(
            small(source, "", folder.equals("heldout") ? "held out" : "known", classPath, true));
      }
    }
    for (Path source : sources(root.resolve("libraries/src/main/java/example/libraries"))) {
      for (String release : List.of("leaks with", "fixed in")) {
        String jars =
            Stream.concat(words(source, release).stream(), words(source, "jars").stream())
                .map(
                    jar ->
                        File.pathSeparator
                            + root.resolve("libraries/target/releases/" + jar + ".jar"))
                .collect(Collectors.joining());
        boolean leaks = release.equals("leaks with");
        subjects.add(
            small(
                source,
                leaks ? "" : "-fixed",
                "libraries",
                support + root.resolve("libraries/target/leak-trials-libraries.jar") + jars,
                leaks));
      }
    }
    List<Truth> leaks = Truth.in(sources(root.resolve("service/src/main/java/example/shop")));
    String jar = root.resolve("service/target/leak-trials-service.jar").toString();
    subjects.add(
        new Subject(
            "Shop",
            "service",
            List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-Dshop.leaking=true", "-jar", jar),
            leaks,
            true));
    subjects.add(
        new Subject(
            "Shop-fixed",
            "service",
            List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-Dshop.leaking=false", "-jar", jar),
            List.of(),
            true));
    return subjects;
  }

  private static Subject small(
      Path source, String suffix, String set, String classPath, boolean leaks) throws IOException {
    String name = String.valueOf(source.getFileName()).replace(".java", "");
    List<String> arguments = new ArrayList<>(List.of("-Xmx1g"));
    arguments.addAll(words(source, "options"));
    arguments.addAll(
        List.of(
            "-cp", classPath, "example." + source.getName(source.getNameCount() - 2) + "." + name));
    return new Subject(
        name + suffix, set, arguments, leaks ? Truth.in(List.of(source)) : List.of(), false);
  }

  private static List<Path> sources(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.endsWith("package-info.java")).sorted().toList();
    }
  }

  /** Returns the words of a comment {@code // key: word word}. */
  private static List<String> words(Path source, String key) throws IOException {
    return Pattern.compile("// " + key + ": (.*)")
        .matcher(Files.readString(source))
        .results()
        .flatMap(comment -> Stream.of(comment.group(1).split(" ", -1)))
        .toList();
  }

  Duration traffic() {
    return Duration.ofSeconds(isService ? 30 : 10);
  }
}
