// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The code blocks of docs/integrations.md, so that tests run what the page really says. */
final class Manual {
  private Manual() {}

  /** Returns the one code block that holds a text. */
  static String block(String text) throws IOException {
    String page = Files.readString(Build.ROOT.resolve("docs/integrations.md"));
    List<String> blocks =
        Pattern.compile("(?s)```\\w*\n(.*?)\n```")
            .matcher(page)
            .results()
            .map(match -> match.group(1))
            .filter(block -> block.contains(text))
            .toList();
    assertThat(blocks).as("blocks with %s", text).hasSize(1);
    return blocks.get(0);
  }

  /** Starts a shell with the page's variable {@code JDK} set. */
  static Child run(Path folder, String commands) throws IOException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands).directory(folder.toFile());
    shell.environment().put("JDK", Build.JDK.toString());
    shell.environment().put("PPROF_TMPDIR", folder.toString());
    // JMH's lock would fail a test while any other benchmark runs on the machine.
    shell.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Djmh.ignoreLock=true");
    return new Child(shell);
  }
}
