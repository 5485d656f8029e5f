// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Runs a program from the measured JVM. */
public final class Subprocess {
  private Subprocess() {}

  /** Waits for the command, and throws if it fails. */
  public static void run(String... command) {
    try {
      if (new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() != 0) {
        throw new IOException(String.join(" ", command) + " failed");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
