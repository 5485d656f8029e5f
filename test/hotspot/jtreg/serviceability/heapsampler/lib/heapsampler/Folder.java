// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder for the files of one case. */
public record Folder(Path path) {
  public static Folder create() {
    try {
      return new Folder(Files.createTempDirectory(Path.of(""), "case").toRealPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  /** The sorted names of all that is in the folder. */
  public List<String> names() {
    try (Stream<Path> files = Files.list(path)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The sorted names of the finished profiles. */
  public List<String> profileNames() {
    return names().stream().filter(name -> name.endsWith(".pb.gz")).toList();
  }

  public Profile profile(String name) {
    return Profile.read(resolve(name));
  }

  public Profile awaitProfile(String name) {
    Check.eventually(() -> Files.exists(resolve(name)), "the file " + name);
    return profile(name);
  }
}
