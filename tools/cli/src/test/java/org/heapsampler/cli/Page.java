// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, by its path in the checkout. */
record Page(String path) {
  static final Page WALK_THROUGH = new Page("docs/finding-a-leak.md");

  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
  private static final Pattern SPAN = Pattern.compile("`([^`]+)`");

  /** Code between fences. */
  record Block(String language, String text) {}

  static List<Page> all() throws IOException {
    Stream<String> docs =
        Tool.fileNames(Tool.ROOT.resolve("docs")).stream()
            .filter(name -> name.endsWith(".md"))
            .map(name -> "docs/" + name);
    return Stream.concat(Stream.of("README.md"), docs).map(Page::new).toList();
  }

  List<Block> blocks() throws IOException {
    return BLOCK
        .matcher(text())
        .results()
        .map(match -> new Block(match.group(1), match.group(2)))
        .toList();
  }

  /** Returns the code within sentences and tables. */
  List<String> spans() throws IOException {
    return SPAN.matcher(BLOCK.matcher(text()).replaceAll(""))
        .results()
        .map(match -> match.group(1).replace('\n', ' '))
        .toList();
  }

  private String text() throws IOException {
    return Files.readString(Tool.ROOT.resolve(path));
  }
}
