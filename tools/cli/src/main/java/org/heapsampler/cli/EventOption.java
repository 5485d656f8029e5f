// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --event}, of the commands that read one kind of profile. */
final class EventOption {
  @Option(
      names = "--event",
      paramLabel = "KIND",
      description = "Which kind to read: ${COMPLETION-CANDIDATES}. Default: heap, if there is one.")
  @Nullable Event chosen;

  /**
   * Returns the chosen kind, or else the first of which each input has a profile, trying the
   * preferred one before the rest.
   */
  Optional<Event> kindFor(List<List<Profile>> inputs, Event preferred) {
    return chosen != null
        ? Optional.of(chosen)
        : Stream.concat(Stream.of(preferred), Arrays.stream(Event.values()))
            .filter(
                kind -> inputs.stream().noneMatch(input -> Inputs.ofKind(kind, input).isEmpty()))
            .findFirst();
  }

  /** Reads the files, and returns the latest profiles of one kind. */
  List<Profile> latest(List<Path> files, Event preferred) throws IOException {
    List<Profile> profiles = Inputs.latest(files);
    return select(kindFor(List.of(profiles), preferred), profiles, files);
  }

  /** Returns all the profiles if there is no kind. */
  static List<Profile> select(Optional<Event> kind, List<Profile> profiles, List<Path> files)
      throws IOException {
    List<Profile> selected = kind.map(each -> Inputs.ofKind(each, profiles)).orElse(profiles);
    if (selected.isEmpty()) {
      throw new IOException(
          "%s: there is no profile of the kind %s, only of %s"
              .formatted(
                  files.get(0) + (files.size() > 1 ? " and the others" : ""),
                  kind.orElseThrow(),
                  profiles.get(0).event().map(Event::id).orElse("an unknown one")));
    }
    return selected;
  }
}
