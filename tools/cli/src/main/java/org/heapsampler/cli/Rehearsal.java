// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;

/**
 * Runs {@code top} and {@code census} in one JVM, whose classes the launcher then stores for a
 * quicker start.
 */
final class Rehearsal {
  private Rehearsal() {}

  /** Takes a profile, which it overwrites. With none, it is the JVM whose census is taken. */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      System.out.println();
      System.in.transferTo(OutputStream.nullOutputStream());
      return;
    }
    Process target =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Rehearsal.class.getName())
            .start();
    try {
      run("top", args[0]);
      if (target.getInputStream().read() >= 0) {
        run("census", Long.toString(target.pid()), "-o", args[0]);
      }
    } finally {
      target.getOutputStream().close();
    }
  }

  private static void run(String... args) {
    Main.execute(args, Writer.nullWriter(), Writer.nullWriter());
  }
}
