// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;

class NextCommandTest {
  @Test
  void aShellReadsBackEveryWord() throws Exception {
    List<String> words =
        List.of(
            "-Xmx1g",
            "",
            "a b",
            "it's",
            "$(id)`id`",
            "lib/*",
            "~",
            "a;b",
            "\\n",
            "é",
            "a\nb\u001b'",
            "\u202e");
    Profile profile = NextCommand.startedBy(words, new ProfileSketch(1).build().get(0));
    String command = NextCommand.toRecordNative(profile).split(" -- ", 2)[1];

    Process shell = new ProcessBuilder("bash").start();
    try (OutputStream script = shell.getOutputStream()) {
      script.write(("printf '%s\\0' " + command).getBytes(UTF_8));
    }

    assertThat(command).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
    assertThat(
            new String(shell.getInputStream().readAllBytes(), UTF_8).split("\0", words.size() + 1))
        .startsWith(words.toArray(String[]::new));
  }

  @Test
  void aJvmThatMayStillRunIsNamedByItsPid() throws IOException {
    Profile profile = new ProfileSketch(1).taken(1, "interval").comment("pid: 4711").build().get(0);

    assertThat(NextCommand.toRecordNative(profile))
        .contains("heapsampler record 4711 --event native");
  }
}
