// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what docs/finding-a-leak.md says, and checks that the page shows what really comes out. */
class WalkThroughTest {

  @Test
  void pageFindsTheLeakAndItsFixEndsIt(@TempDir Path folder) throws Exception {
    String output = "";
    int checked = 0;
    List<Page.Block> blocks = Page.WALK_THROUGH.blocks();
    for (Page.Block block : blocks.subList(0, indexOf("Mailer", blocks))) {
      if (block.language().equals("java")) {
        Files.writeString(folder.resolve("Shop.java"), block.text());
      } else if (block.language().equals("text")) {
        assertThat(withoutFigures(output))
            .containsSubsequence(withoutFigures(block.text()).split("\n", -1));
        checked++;
      } else if (block.text().contains("-o before.pb.gz")) {
        Running.until(
            "a run of the shop that the machine does not stall",
            () -> {
              run(folder, block);
              Profile profile = Profile.read(folder.resolve("before.pb.gz"));
              return profile.comments("paths").contains("complete") && leakedEvenly(profile);
            });
      } else {
        output = run(folder, block);
      }
    }
    assertThat(checked).isEqualTo(4);
    assertThat(folder.resolve("shop.html")).content(UTF_8).contains("Shop.timeouts");
  }

  @Test
  void pageNamesTheHolderInAHeapThatIsAlreadyFull(@TempDir Path folder) throws Exception {
    List<Page.Block> all = Page.WALK_THROUGH.blocks();
    List<Page.Block> blocks = all.subList(indexOf("Mailer", all), indexOf("Gallery", all));
    assertThat(blocks).map(Page.Block::language).containsExactly("java", "sh", "sh", "text");
    Files.writeString(folder.resolve("Mailer.java"), blocks.get(0).text());
    try (Running mailer = new Running(Tool.shell(folder, blocks.get(1).text()))) {
      String pid = mailer.awaitOutput("(?<=Process )\\d+(?= )");

      String output = run(folder, new Page.Block("sh", blocks.get(2).text().replace("PID", pid)));

      assertThat(withoutFigures(output))
          .containsSubsequence(withoutFigures(blocks.get(3).text()).split("\n", -1));
    }
  }

  @Test
  void pageLeadsFromAFlatHeapToTheNativeLine(@TempDir Path folder) throws Exception {
    List<Page.Block> all = Page.WALK_THROUGH.blocks();
    List<Page.Block> blocks = all.subList(indexOf("Gallery", all), all.size());
    assertThat(blocks)
        .map(Page.Block::language)
        .containsExactly("java", "sh", "text", "sh", "text");
    Files.writeString(folder.resolve("Gallery.java"), blocks.get(0).text());

    // Both verdicts rest on real times, so a run that the machine stalls reads differently.
    for (int step : List.of(1, 3)) {
      String shown = withoutFigures(blocks.get(step + 1).text());
      Running.until(
          "a run that prints " + shown,
          () ->
              withoutFigures(
                      Running.finish(Tool.shell(folder, blocks.get(step).text())).expect(0).err())
                  .lines()
                  .toList()
                  .containsAll(shown.lines().toList()));
    }
  }

  private static int indexOf(String program, List<Page.Block> blocks) {
    return blocks.stream()
        .map(block -> block.text().contains("class " + program))
        .toList()
        .indexOf(true);
  }

  private static String run(Path folder, Page.Block commands) throws Exception {
    return Running.finish(Tool.shell(folder, commands.text())).expect(0).out();
  }

  /**
   * The verdict rests on real ages, and the page describes a steady leak. It is steady if each
   * third of the time after start-up has a quarter to 45% of the tasks, and no tenth is empty; the
   * verdict then follows with no chance left. Sampling alone moves a third's share by 1.7%.
   */
  private static boolean leakedEvenly(Profile profile) {
    Instant collection = Instant.parse(profile.comment("last_whole_heap_collection").orElseThrow());
    Duration window = profile.duration().minus(Duration.between(collection, profile.time()));
    long[] tenths = new long[10];
    for (Row row : profile.rows()) {
      if (row.className().orElseThrow().endsWith("$ScheduledFutureTask")) {
        long born = profile.duration().toMillis() - row.ageMillis().orElse(0);
        int tenth = (int) (10 * born / window.toMillis());
        tenths[Math.max(0, Math.min(tenth, 9))] += row.value(SampleType.REACHABLE_SPACE);
      }
    }
    double all = Arrays.stream(tenths, 1, 10).sum();
    return Arrays.stream(tenths, 1, 10).allMatch(bytes -> bytes > 0)
        && IntStream.of(1, 4, 7)
            .mapToDouble(first -> Arrays.stream(tenths, first, first + 3).sum() / all)
            .allMatch(share -> share >= 0.25 && share <= 0.45);
  }

  /** Sizes, shares and times vary from run to run. Line numbers must not. */
  private static String withoutFigures(String text) {
    return text.replaceAll("(?<![:\\d$])\\d[\\d.,]*( [KMG]?i?B| m?s\\b|%)?", "#")
        .replaceAll("(?m)^ +| +(?= )", "")
        .strip();
  }
}
