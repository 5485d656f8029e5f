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

/** Writes files whole or not at all. */
final class Outputs {
  /** As the JVM writes a profile. */
  static final String PRIVATE = "rw-------";

  /** Whatever the user's umask allows. */
  static final String ORDINARY = "rw-rw-rw-";

  private Outputs() {}

  /** Creates a missing folder, and fails now if the file could not be written later. */
  static void prepare(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("cannot write " + file + ": it is not a regular file");
    }
    Files.delete(temporaryBeside(file, PRIVATE));
  }

  static void write(Path file, byte[] content, String permissions) throws IOException {
    prepare(file);
    Path temporary = temporaryBeside(file, permissions);
    try {
      Files.write(temporary, content);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(temporary);
      throw cannotWrite(file, e);
    }
  }

  static Path folderOf(Path file) {
    return file.toAbsolutePath().resolveSibling("");
  }

  private static Path temporaryBeside(Path file, String permissions) throws IOException {
    try {
      Path folder = folderOf(file);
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
