// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;

/** The value of {@code -o}: a folder, or a file in whose name %p is the pid and %t the time. */
record ProfileName(Path folder, String pattern) {
  private static final String DEFAULT = "heap-%p-%t.pb.gz";
  private static final Pattern PLACEHOLDER = Pattern.compile("%[pt%]");
  private static final Pattern EXTENSION = Pattern.compile("(\\.pb|\\.pprof|\\.prof)?(\\.gz)?$");

  static ProfileName parse(String text) {
    Path path = Path.of(text);
    return text.endsWith("/") || Files.isDirectory(path)
        ? new ProfileName(path, DEFAULT)
        : new ProfileName(path.resolveSibling(""), path.getFileName().toString());
  }

  /** Returns a name that differs from JVM to JVM. */
  ProfileName perProcess() {
    return pattern.contains("%p") ? this : withSuffix("-%p");
  }

  ProfileName withSuffix(String suffix) {
    return new ProfileName(folder, EXTENSION.matcher(pattern).replaceFirst(suffix + "$0"));
  }

  Path file(String pid, Instant time) {
    String when =
        DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss-SSS")
            .withZone(ZoneOffset.UTC)
            .format(time);
    return folder.resolve(
        PLACEHOLDER
            .matcher(pattern)
            .replaceAll(
                match ->
                    switch (match.group()) {
                      case "%p" -> pid;
                      case "%t" -> when;
                      default -> "%";
                    }));
  }
}
