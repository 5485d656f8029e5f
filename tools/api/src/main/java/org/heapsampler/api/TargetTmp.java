// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The /tmp of another JVM, where it meets tools. It is not ours if the JVM runs in a container, or
 * as a service with systemd's {@code PrivateTmp}.
 *
 * @param process the JVM's folder in /proc
 * @param ownPid the pid that the JVM sees itself
 */
record TargetTmp(Path process, String ownPid) {
  private static final Path OURS = Path.of("/tmp");

  /** Where the JVM listens once attached to. */
  Path socket() {
    return folder().resolve(".java_pid" + ownPid);
  }

  /** While this file exists, the JVM takes SIGQUIT for a request to listen. */
  Path request() {
    return folder().resolve(".attach_pid" + ownPid);
  }

  /** Returns whether it is not ours, and yet we can write to it. */
  boolean isPrivateAndOpen() throws IOException {
    return !Files.isSameFile(folder(), OURS);
  }

  /** Returns whether it is not ours, and Linux does not let us look into it. */
  boolean isPrivateAndHidden() throws IOException {
    return !Files.isDirectory(throughProc())
        && !origin(process).equals(origin(Path.of("/proc/self")));
  }

  private Path folder() {
    return Files.isWritable(throughProc()) ? throughProc() : OURS;
  }

  private Path throughProc() {
    return process.resolve("root/tmp");
  }

  /** Returns the device of a process's /tmp and its path there, which any user may find out. */
  private static String origin(Path process) throws IOException {
    String inRoot = "";
    String mounted = "";
    for (String mount : Files.readAllLines(process.resolve("mountinfo"), ISO_8859_1)) {
      // Two ids, the device, the folder on it, and where that is mounted. A later mount is on top.
      String[] fields = mount.split(" ", -1);
      if (fields[4].equals("/")) {
        inRoot = fields[2] + fields[3].replaceFirst("/?$", "/tmp");
      } else if (fields[4].equals("/tmp")) {
        mounted = fields[2] + fields[3];
      }
    }
    return mounted.isEmpty() ? inRoot : mounted;
  }
}
