// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import org.heapsampler.api.Profile;
import java.util.Arrays;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import java.util.List;
import java.io.IOException;

/** The option {@code --event}, of the commands that read one kind of profile. */
final class EventOption {
  @Option(
      names = "--event",
      paramLabel = "KIND",
      description = "Which kind to read: ${COMPLETION-CANDIDATES}. Default: heap, if there is one.")
  @Nullable Kind chosen;

  /** Returns the chosen kind, or else the first of which each input has a profile. */
  Optional<Kind> kindFor(List<List<Profile>> inputs) {
    return chosen != null
        ? Optional.of(chosen)
        : Arrays.stream(Kind.values())
            .filter(kind -> inputs.stream().noneMatch(input -> kind.among(input).isEmpty()))
            .findFirst();
  }

  /** Reads the files, and returns the latest profiles of one kind. */
  List<Profile> latest(List<Path> files) throws IOException {
    List<Profile> profiles = Inputs.latest(files);
    return select(kindFor(List.of(profiles)), profiles, files);
  }

  /** Returns all the profiles if there is no kind. */
  static List<Profile> select(Optional<Kind> kind, List<Profile> profiles, List<Path> files)
      throws IOException {
    List<Profile> selected = kind.map(each -> each.among(profiles)).orElse(profiles);
    if (selected.isEmpty()) {
      throw new IOException(
          "%s: there is no profile of the kind %s, only of %s"
              .formatted(
                  files.get(0) + (files.size() > 1 ? " and the others" : ""),
                  kind.orElseThrow(),
                  Kind.of(profiles.get(0))));
    }
    return selected;
  }
}
