// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.analysis.Censuses;
import org.heapsampler.api.Profile;
import org.heapsampler.options.FilePattern;

/** The censuses that {@code record} writes beside a profile, and how {@code leaks} finds them. */
final class Companions {
  static final String START = ".census-start";
  static final String END = ".census-end";

  private Companions() {}

  /** Returns the file whose name has this suffix before the extension. */
  static Path beside(Path profile, String suffix) {
    FilePattern name = FilePattern.literal(String.valueOf(profile.getFileName()));
    return profile.resolveSibling(name.withSuffix(suffix).expand(0, Instant.EPOCH));
  }

  /** A file of the right name may be left from another recording, so its mark must match too. */
  static List<Profile> of(Path file, Profile profile) throws IOException {
    String name = String.valueOf(file.getFileName());
    Path ofOtherKind =
        file.resolveSibling(name.replaceFirst("(?s)(^|.*\\.)heap(?=[.-]|$)", "$1census"));
    List<Profile> censuses = new ArrayList<>();
    for (Path other : List.of(beside(file, START), beside(file, END), ofOtherKind)) {
      if (!other.equals(file) && Files.isRegularFile(other)) {
        Profile census = Profile.read(other);
        if (Censuses.wasTakenFor(census, profile)) {
          censuses.add(census);
        }
      }
    }
    return censuses;
  }
}
