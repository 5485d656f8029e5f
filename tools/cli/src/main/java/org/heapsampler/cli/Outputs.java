// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes files whole or not at all. A symbolic link is followed, as the JVM does, not replaced. */
final class Outputs {
  /** As the JVM writes a profile. */
  static final String PRIVATE = "rw-------";

  /** Whatever the user's umask allows. */
  static final String ORDINARY = "rw-rw-rw-";

  private static final int MAX_LINKS = 40;

  private Outputs() {}

  /** Creates a missing folder, and fails now if the file could not be written later. */
  static void prepare(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("cannot write " + file + ": it is not a regular file");
    }
    Files.delete(temporaryBeside(behindLinks(file), PRIVATE));
  }

  static void write(Path file, byte[] content, String permissions) throws IOException {
    prepare(file);
    Path target = behindLinks(file);
    Path temporary = temporaryBeside(target, permissions);
    try {
      Files.write(temporary, content);
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(temporary);
      throw cannotWrite(file, e);
    }
  }

  /** Unlike {@code toRealPath}, this also follows a link to a file that does not exist yet. */
  private static Path behindLinks(Path file) throws IOException {
    Path target = file;
    for (int links = 0; Files.isSymbolicLink(target); links++) {
      if (links == MAX_LINKS) {
        throw new IOException("cannot write " + file + ": its symbolic links form a loop");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }

  private static Path temporaryBeside(Path file, String permissions) throws IOException {
    try {
      Path folder = file.toAbsolutePath().resolveSibling("");
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      return Files.createTempFile(
          folder,
          ".heapsampler",
          null,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  private static IOException cannotWrite(Path file, IOException e) {
    String cause = e.getMessage();
    if (e instanceof AccessDeniedException) {
      cause = "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      cause += " is not a folder";
    }
    return new IOException("cannot write " + file + ": " + cause, e);
  }
}
