// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import heapsampler.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The two files of the library that allocates, which differ in how they find malloc. */
public enum Binding {
  LAZY("libHeapSamplerLazy.so"),
  EAGER("libHeapSamplerEager.so");

  private final String fileName;

  Binding(String fileName) {
    this.fileName = fileName;
  }

  public String fileName() {
    return fileName;
  }

  /** A copy with a name of its own, which the process has not loaded yet. */
  public Path copy() {
    Path folder = Folder.create().path();
    return copyTo(folder.resolve("lib" + name() + "-" + folder.getFileName() + ".so"));
  }

  public Path copyTo(Path file) {
    try {
      return Files.copy(original(), file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** jtreg has put the libraries on the library path, also for the JVMs that a test starts. */
  private Path original() {
    for (String folder : System.getProperty("java.library.path").split(":", -1)) {
      if (Files.exists(Path.of(folder, fileName))) {
        return Path.of(folder, fileName);
      }
    }
    throw new LinkageError(fileName + " is not on the library path");
  }
}
