// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what docs/finding-a-leak.md says, and checks that the page shows what really comes out. */
class WalkThroughTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```$");

  @Test
  void pageFindsTheLeakAndItsFixEndsIt(@TempDir Path folder) throws Exception {
    Matcher block = BLOCK.matcher(Files.readString(Tool.ROOT.resolve("docs/finding-a-leak.md")));
    String output = "";
    int checked = 0;
    while (block.find()) {
      switch (block.group(1)) {
        case "java" -> Files.writeString(folder.resolve("Shop.java"), block.group(2));
        case "sh" -> output = run(folder, block.group(2));
        default -> {
          assertThat(block.group(1)).isEqualTo("text");
          assertThat(withoutFigures(output))
              .containsSubsequence(withoutFigures(block.group(2)).split("\n", -1));
          checked++;
        }
      }
    }
    assertThat(checked).isEqualTo(4);
    assertThat(folder.resolve("shop.html")).content(UTF_8).contains("Shop.timeouts");
  }

  private static String run(Path folder, String commands) throws Exception {
    ProcessBuilder shell = Tool.process(folder, "sh", "-ec", commands);
    shell.environment().merge("PATH", Tool.JDK + "/bin", (path, bin) -> bin + ":" + path);
    return Running.finish(shell).expect(0).out();
  }

  /** Sizes, shares and times vary from run to run. Line numbers must not. */
  private static String withoutFigures(String text) {
    return text.replaceAll("(?<![:\\d$])\\d[\\d.,]*( [KMG]?i?B| m?s\\b|%)?", "#")
        .replaceAll("(?m)^ +| +(?= )", "")
        .strip();
  }
}
