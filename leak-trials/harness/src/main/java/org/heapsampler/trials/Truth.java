// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One leak, as the comments in its source state it.
 *
 * @param name empty for a program's only leak
 * @param lines where its objects are allocated, each as {@code (File.java:12)}
 * @param holder must be found in the name of the suspect's holder
 */
record Truth(String name, Set<String> lines, Pattern holder) {
  private static final Pattern LINE = Pattern.compile("// leak(?:: (\\w+))?$");
  private static final Pattern HOLDER = Pattern.compile("// holder(?: of (\\w+))?: (.*)");

  static List<Truth> in(List<Path> sources) throws IOException {
    Map<String, Set<String>> lines = new HashMap<>();
    Map<String, Pattern> holders = new TreeMap<>();
    for (Path source : sources) {
      int number = 0;
      for (String text : Files.readAllLines(source)) {
        number++;
        Matcher line = LINE.matcher(text);
        Matcher holder = HOLDER.matcher(text);
        if (line.find()) {
          lines
              .computeIfAbsent(nameIn(line), _ -> new HashSet<>())
              .add("(" + source.getFileName() + ":" + number + ")");
        } else if (holder.find()) {
          holders.put(nameIn(holder), Pattern.compile(holder.group(2)));
        }
      }
    }
    if (!lines.keySet().equals(holders.keySet())) {
      throw new IOException(sources + ": each leak needs both a marked line and a holder");
    }
    return holders.entrySet().stream()
        .map(
            each ->
                new Truth(
                    each.getKey(),
                    Objects.requireNonNull(lines.get(each.getKey())),
                    each.getValue()))
        .toList();
  }

  private static String nameIn(Matcher comment) {
    return Objects.requireNonNullElse(comment.group(1), "");
  }

  boolean hasLine(String site) {
    return lines.stream().anyMatch(site::endsWith);
  }
}
