// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.heapsampler.api.Event;
import org.heapsampler.options.FilePattern;

/** The value of {@code -o}: a folder, or a file whose name is a pattern. */
record ProfileName(Path folder, FilePattern pattern) {
  static ProfileName parse(String text, Event kind) {
    Path path = Path.of(text);
    return isFolder(text)
        ? new ProfileName(path, new FilePattern(kind + "-%p-%t.pb.gz"))
        : new ProfileName(path.resolveSibling(""), new FilePattern(path.getFileName().toString()));
  }

  static boolean isFolder(String text) {
    return text.endsWith("/") || Files.isDirectory(Path.of(text));
  }

  /** Returns a name that differs from JVM to JVM. */
  ProfileName perProcess() {
    return new ProfileName(folder, pattern.perProcess());
  }

  ProfileName withSuffix(String suffix) {
    return new ProfileName(folder, pattern.withSuffix(suffix));
  }

  Path file(long pid, Instant time) {
    return folder.resolve(pattern.expand(pid, time));
  }
}
