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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileHistory;

/**
 * The profiles of one {@code run}. How many JVMs the command starts is known only at the end, so
 * each writes under a name that marks this run, and is renamed then.
 */
final class RunFiles {
  private static final Pattern CHECKPOINT = Pattern.compile("\\.checkpoint-(\\d{1,9})\\.pb\\.gz$");
  private static final int LAST_CHECKPOINTS = 12;

  private final ProfileName name;
  private final String prefix;

  /** One profile, under its final name. */
  record Written(Path file, Profile profile) {}

  RunFiles(ProfileName name, String runId) {
    this.name = name;
    this.prefix = "heap-run-" + runId + "-";
  }

  /** Checks the destination, and returns the value for the JVM's {@code file=}. */
  String prepare() throws IOException {
    Outputs.prepare(name.file("0", Instant.now()));
    String folder = name.folder().toAbsolutePath().toString().replace("%", "%%");
    String quote = folder.contains("\"") ? "'" : "\"";
    if (folder.contains(quote) || folder.contains("\n")) {
      throw new IOException(
          "cannot pass "
              + folder
              + " to a JVM, for its quotes or line break; choose a folder with -o");
    }
    return quote + folder + "/" + prefix + "%p.pb.gz" + quote;
  }

  /** Gives this run's profiles their final names, and moves each JVM's checkpoints into its own. */
  List<Written> collect() throws IOException {
    Pattern ours =
        Pattern.compile(Pattern.quote(prefix) + "(\\d+)(\\.oom|\\.checkpoint-\\d+)?\\.pb\\.gz");
    Map<String, List<Path>> byPid = new TreeMap<>();
    for (Path file : Inputs.list(name.folder().toAbsolutePath(), ours)) {
      String pid = ours.matcher(file.getFileName().toString()).replaceFirst("$1");
      byPid.computeIfAbsent(pid, unused -> new ArrayList<>()).add(file);
    }
    ProfileName target = byPid.size() > 1 ? name.perProcess() : name;
    List<Written> written = new ArrayList<>();
    for (Map.Entry<String, List<Path>> jvm : byPid.entrySet()) {
      written.addAll(collect(jvm.getKey(), jvm.getValue(), target));
    }
    return written;
  }

  private static List<Written> collect(String pid, List<Path> files, ProfileName target)
      throws IOException {
    List<Path> checkpoints =
        files.stream()
            .filter(file -> checkpointNumber(file) > 0)
            .sorted(Comparator.comparingInt(RunFiles::checkpointNumber))
            .toList();
    List<Profile> history = new ArrayList<>();
    for (Path file : spread(checkpoints)) {
      history.add(Profile.read(file).filter(row -> row.ageMillis().isPresent()));
    }
    List<Written> written = new ArrayList<>();
    Optional<Path> saved =
        files.stream().filter(file -> checkpointNumber(file) == 0 && !isOom(file)).findAny();
    // After a crash, the last checkpoint may be later than the last save.
    List<Path> candidates =
        Stream.concat(
                saved.stream(), checkpoints.stream().skip(Math.max(0, checkpoints.size() - 1)))
            .toList();
    List<Written> ends = new ArrayList<>();
    for (Path file : candidates) {
      ends.add(new Written(file, Profile.read(file)));
    }
    Optional<Written> last = ends.stream().max(Comparator.comparing(end -> end.profile.duration()));
    if (last.isPresent()) {
      written.add(publish(last.get(), history, target.file(pid, last.get().profile.time())));
    }
    for (Path file : files.stream().filter(RunFiles::isOom).toList()) {
      Profile profile = Profile.read(file);
      written.add(
          publish(
              new Written(file, profile),
              history,
              target.withSuffix(".oom").file(pid, profile.time())));
    }
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
    return written;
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

  /** Returns 0 for any other file. */
  private static int checkpointNumber(Path file) {
    Matcher number = CHECKPOINT.matcher(file.toString());
    return number.find() ? Integer.parseInt(number.group(1)) : 0;
  }

  private static boolean isOom(Path file) {
    return file.toString().endsWith(".oom.pb.gz");
  }
}
