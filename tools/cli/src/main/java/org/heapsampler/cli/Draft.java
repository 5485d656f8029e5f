// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.heapsampler.options.FilePattern;

/**
 * A profile that a JVM wrote during {@code run}, under a name that is not final.
 *
 * @param number of a checkpoint or a further error, in the order of writing; else 0
 */
record Draft(Path file, long pid, Kind kind, int number) {
  private static final Pattern NAME =
      Pattern.compile(
          "(\\d{1,18})(?:-[\\d_-]+)?(\\.heap|\\.native|\\.census|)(\\.oom|\\.checkpoint|)(?:-(\\d{1,9}))?\\.pb\\.gz");

  enum Kind {
    /** It is written anew at each interval, and at the exit. */
    SAVE,
    CHECKPOINT,
    OUT_OF_MEMORY
  }

  /**
   * Returns the value of {@code file=} that makes JVMs write their drafts under this prefix.
   *
   * @param keepsSaves whether each save gets a name of its own, rather than replacing the last
   */
  static String pattern(Path folder, String prefix, boolean keepsSaves) {
    return FilePattern.literal(folder + "/" + prefix).text()
        + (keepsSaves ? "%p-%t.pb.gz" : "%p.pb.gz");
  }

  /** Returns nothing for a file that is not a draft with this prefix, and this after its pid. */
  static Optional<Draft> of(Path file, String prefix, String infix) {
    String name = String.valueOf(file.getFileName());
    Matcher parts = NAME.matcher(name.startsWith(prefix) ? name.substring(prefix.length()) : "");
    if (!parts.matches() || !parts.group(2).equals(infix)) {
      return Optional.empty();
    }
    Kind kind =
        switch (parts.group(3)) {
          case ".oom" -> Kind.OUT_OF_MEMORY;
          case ".checkpoint" -> Kind.CHECKPOINT;
          default -> Kind.SAVE;
        };
    int number = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4));
    return Optional.of(new Draft(file, Long.parseLong(parts.group(1)), kind, number));
  }
}
