// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What is mapped into this process. */
final class Mappings {
  private static final int PAGE = 4096;

  private Mappings() {}

  static String text() {
    try {
      return Files.readString(Path.of("/proc/self/maps"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** By address, the protection and the file of each page of a library or of the launcher. */
  static Map<Long, String> pagesOfLibraries() {
    Map<Long, String> pages = new HashMap<>();
    for (String line :
        text().lines().filter(l -> l.contains(".so") || l.endsWith("/java")).toList()) {
      String[] fields = line.split("[- ]", 3);
      String description = fields[2].substring(0, 4) + " " + line.substring(line.indexOf('/'));
      long end = Long.parseUnsignedLong(fields[1], 16);
      for (long page = Long.parseUnsignedLong(fields[0], 16); page < end; page += PAGE) {
        pages.put(page, description);
      }
    }
    return pages;
  }
}
