// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.heapsampler.api.Profile;

/**
 * The profiles of one {@code run}. How many JVMs the command starts is known only at the end, so
 * each writes under a name that marks this run, and is renamed then.
 */
final class RunFiles {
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

  /** Gives this run's profiles their final names. */
  List<Written> collect() throws IOException {
    Pattern ours = Pattern.compile(Pattern.quote(prefix) + "(\\d+)(\\.oom)?\\.pb\\.gz");
    Map<String, List<Path>> byPid = new TreeMap<>();
    for (Path file : Inputs.list(name.folder().toAbsolutePath(), ours)) {
      String pid = ours.matcher(file.getFileName().toString()).replaceFirst("$1");
      byPid.computeIfAbsent(pid, unused -> new ArrayList<>()).add(file);
    }
    ProfileName target = byPid.size() > 1 ? name.perProcess() : name;
    List<Written> written = new ArrayList<>();
    for (Map.Entry<String, List<Path>> jvm : byPid.entrySet()) {
      for (Path file : jvm.getValue()) {
        Profile profile = Profile.read(file);
        boolean oom = file.toString().endsWith(".oom.pb.gz");
        Path renamed =
            (oom ? target.withSuffix(".oom") : target).file(jvm.getKey(), profile.time());
        Outputs.rename(file, renamed);
        written.add(new Written(renamed, profile));
      }
    }
    return written;
  }
}
