// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.heapsampler.analysis.MissingDataException;
import org.heapsampler.analysis.Recordings;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.heapsampler.options.FilePattern;

/** Reads the files and folders that a command is given. */
final class Inputs {
  private Inputs() {}

  /** Returns the profiles that a sum needs: as a rule, the latest of each recording. */
  static List<Profile> latest(List<Path> paths) throws IOException {
    return read(paths, Recordings.keepingLatest(), false);
  }

  /**
   * Returns every profile, the earlier ones of a recording without their history rows, and the
   * {@link Companions} of each.
   */
  static List<Profile> series(List<Path> paths) throws IOException {
    return read(paths, Recordings.keepingSeries(), true);
  }

  private static List<Profile> read(List<Path> paths, Recordings recordings, boolean withCompanions)
      throws IOException {
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        readFolder(path, recordings);
      } else {
        Profile profile = add(path, recordings);
        if (withCompanions && !profile.isCensus()) {
          Companions.of(path, profile).forEach(recordings::add);
        }
      }
    }
    return recordings.profiles();
  }

  private static void readFolder(Path folder, Recordings recordings) throws IOException {
    boolean found = false;
    for (Path file : list(folder)) {
      try {
        add(file, recordings);
        found = true;
      } catch (NoSuchFileException expected) {
        // A running JVM thins out its series while we read it.
      }
    }
    if (!found) {
      throw new IOException(
          folder + ": the folder has no profiles (*.pb.gz, *.pb, *.pprof or *.prof)");
    }
  }

  private static Profile add(Path file, Recordings recordings) throws IOException {
    try {
      Profile profile = Profile.read(file);
      recordings.add(profile);
      return profile;
    } catch (MissingDataException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  static List<Profile> ofKind(Event kind, List<Profile> profiles) {
    return profiles.stream().filter(profile -> profile.event().equals(Optional.of(kind))).toList();
  }

  static boolean isNamedLikeProfile(Path file) {
    return FilePattern.isProfileName(String.valueOf(file.getFileName()));
  }

  /** Returns the files that are named like profiles, in order. */
  static List<Path> list(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (isNamedLikeProfile(entry) && Files.isRegularFile(entry)) {
          files.add(entry);
        }
      }
    } catch (AccessDeniedException e) {
      throw new IOException(folder + ": permission denied", e);
    }
    files.sort(null);
    return files;
  }
}
