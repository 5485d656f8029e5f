// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tpo x                         | not one of the commands [run, record, census, top
          top                           | FILE
          top x --by colour             | one of [method, line, class, source, package, caller, app, thread, holder]
          top x --type bytes            | inuse_space
          top x -n -1                   | a number of rows
          diff x                        | AFTER
          diff x y --fail-above 1,5m    | a size, such as
          convert x --to svg            | collapsed
          record abc                    | PID
          record 0 --for 30             | a time with its unit
          record 0 --rate 0.4           | a size, such as
          record 0 --rate 2g            | below 2g
          record 0 --event native --paths | --paths does not apply to --event native
          run                           | COMMAND
          """)
  void wrongUsageExitsWith2AndNamesTheCause(String command, String cause) {
    Result result = Tool.call(List.of(command.split(" ", -1))).expect(2);

    assertThat(result.err()).contains(cause, "--help");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void valuesAreReadWhateverTheirCaseAndSpacing() {
    assertThat(
            Tool.call("top", Tool.FORMAT_1, "--by", " CLASS ", "--type", "Alloc-Space").expect(0))
        .isEqualTo(Tool.call("top", Tool.FORMAT_1, "--by", "class", "--type", "alloc_space"));
    assertThat(List.of("512k", "512K", "0.5m", "512 KiB", "512KB", " 524288 "))
        .map(Values::bytes)
        .containsOnly(524_288L);
    assertThat(List.of("90s", "1.5M", "1.5 min", "90000ms"))
        .map(Values::duration)
        .containsOnly(Duration.ofSeconds(90));
  }

  @Test
  void reportNeverOverwritesAProfile() throws IOException {
    Path profile = Files.copy(Tool.FORMAT_1, folder.resolve("first.pb.gz"));

    assertThat(Tool.call("report", "-o", profile, Tool.FORMAT_1).expect(2).err())
        .contains("would overwrite");
    assertThat(profile).hasSameBinaryContentAs(Tool.FORMAT_1);
  }

  @Test
  void reportFollowsALinkAndRefusesALoop() throws IOException {
    Path page = Files.writeString(folder.resolve("page.html"), "old");
    Path link = Files.createSymbolicLink(folder.resolve("latest.html"), page);
    Tool.call("report", Tool.FORMAT_1, "-o", link).expect(0);
    assertThat(link).isSymbolicLink();
    assertThat(Files.readString(page)).startsWith("<!DOCTYPE html>");

    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    assertThat(Tool.call("report", Tool.FORMAT_1, "-o", loop).expect(1).err()).contains("a loop");
  }

  @Test
  void outputThatCannotBeWrittenIsAFailure() throws Exception {
    Result result =
        Running.finish(
            Tool.process(
                folder, "sh", "-c", "\"$0\" top \"$1\" >/dev/full", Tool.LAUNCHER, Tool.FORMAT_1));

    assertThat(result.expect(1).err()).isEqualTo("heapsampler: No space left on device\n");
  }

  @Test
  void launcherWorksThroughALinkAndPrintsOnlyItsResult() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("hs"), Tool.LAUNCHER);

    assertThat(Running.finish(Tool.process(folder, link, "--version")))
        .isEqualTo(
            new Result(0, "heapsampler " + System.getProperty("heapsampler.version") + "\n", ""));
    Files.delete(link);
  }
}
