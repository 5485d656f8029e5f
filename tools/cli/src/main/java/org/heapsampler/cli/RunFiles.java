// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileHistory;
import org.heapsampler.options.OptionList;

/**
 * The profiles of one kind from one {@code run}. How many JVMs the command starts is known only at
 * the end, so each writes under a name that marks this run, and is renamed then.
 */
final class RunFiles {
  private static final int LAST_CHECKPOINTS = 12;

  private final ProfileName name;
  private final String prefix;
  private final String infix;

  /** One profile, under its final name. */
  record Written(Path file, Profile profile) {}

  /** Takes what the JVM puts after the pid in its names: the kind, if it records several. */
  RunFiles(ProfileName name, String runId, String infix) {
    this.infix = infix;
    this.name = name;
    this.prefix = "heap-run-" + runId + "-";
  }

  /** Checks the destination, and returns the value for the JVM's {@code file=}. */
  String prepare(boolean keepsSaves) throws IOException {
    Outputs.prepare(name.file(0, Instant.now()));
    Path folder = name.folder().toAbsolutePath();
    return OptionList.quoted(Draft.pattern(folder, prefix, keepsSaves))
        .orElseThrow(
            () ->
                new IOException(
                    "cannot pass "
                        + folder
                        + " to a JVM, for its quotes or line break; choose a folder with -o"));
  }

  /** Gives this run's profiles their final names, and moves each JVM's checkpoints into its own. */
  List<Written> collect() throws IOException {
    Map<Long, List<Draft>> byPid = new TreeMap<>();
    for (Path file : Inputs.list(name.folder().toAbsolutePath())) {
      Draft.of(file, prefix, infix)
          .ifPresent(
              draft -> byPid.computeIfAbsent(draft.pid(), unused -> new ArrayList<>()).add(draft));
    }
    ProfileName target = byPid.size() > 1 ? name.perProcess() : name;
    List<Written> written = new ArrayList<>();
    for (Map.Entry<Long, List<Draft>> jvm : byPid.entrySet()) {
      written.addAll(collect(jvm.getKey(), jvm.getValue(), target));
    }
    return written;
  }

  private static List<Written> collect(long pid, List<Draft> drafts, ProfileName target)
      throws IOException {
    List<Profile> history = new ArrayList<>();
    Optional<Written> last = Optional.empty();
    for (Path file : spread(filesOf(drafts, Draft.Kind.CHECKPOINT))) {
      Profile profile = Profile.read(file);
      history.add(profile.onlyLive());
      last = Optional.of(new Written(file, profile));
    }
    // After a crash, the last checkpoint may be later than the last save.
    for (Path file : filesOf(drafts, Draft.Kind.SAVE)) {
      Profile profile = Profile.read(file);
      if (profile.isNative()) {
        history.add(profile.onlyLive()); // It has no checkpoints, and every save serves as one.
      }
      if (last.isEmpty() || profile.duration().compareTo(last.get().profile.duration()) >= 0) {
        last = Optional.of(new Written(file, profile));
      }
    }
    List<Written> written = new ArrayList<>();
    if (last.isPresent()) {
      written.add(publish(last.get(), history, target.file(pid, last.get().profile.time())));
    }
    int errors = 0;
    for (Path file : filesOf(drafts, Draft.Kind.OUT_OF_MEMORY)) {
      Profile profile = Profile.read(file);
      String suffix = ++errors == 1 ? ".oom" : ".oom-" + errors;
      written.add(
          publish(
              new Written(file, profile),
              history,
              target.withSuffix(suffix).file(pid, profile.time())));
    }
    for (Draft draft : drafts) {
      Files.deleteIfExists(draft.file());
    }
    return written;
  }

  private static List<Path> filesOf(List<Draft> drafts, Draft.Kind kind) {
    return drafts.stream()
        .filter(draft -> draft.kind() == kind)
        .sorted(Comparator.comparingInt(Draft::number))
        .map(Draft::file)
        .toList();
  }

  private static Written publish(Written draft, List<Profile> history, Path name)
      throws IOException {
    List<Profile> earlier =
        history.stream()
            .filter(each -> each.duration().compareTo(draft.profile.duration()) < 0)
            .toList();
    byte[] content = Files.readAllBytes(draft.file);
    Outputs.write(
        name, earlier.isEmpty() ? content : ProfileHistory.add(content, earlier), Outputs.PRIVATE);
    return new Written(name, draft.profile.withEarlier(earlier));
  }

  /**
   * The gaps grow, so the last checkpoints cover nearly all of a run. A few more cover its start.
   */
  private static List<Path> spread(List<Path> checkpoints) {
    int count = checkpoints.size();
    return IntStream.range(0, count)
        .filter(
            i ->
                count - i <= LAST_CHECKPOINTS
                    || (count - i <= 3 * LAST_CHECKPOINTS && (count - i) % 4 == 0))
        .mapToObj(checkpoints::get)
        .toList();
  }
}
