// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes of growth and of paths that a real program cannot be made to show on demand. */
class CensusSeriesTest {
  private static final String LIST = " -> java.util.ArrayList.elementData -> java.lang.Object[]";

  private static ProfileSketch census(int minute) {
    return new ProfileSketch(0)
        .comment("event: census")
        .comment("jvm_id: 1")
        .comment("main_class: app.Main")
        .comment("uptime_millis: " + 60_000 * minute);
  }

  @ParameterizedTest
  @CsvSource({
    "10 20 30, likely",
    "1 300 302 304 306, likely",
    "10 10 20 20 30 30 40 40 50, likely",
    "10 20, possible",
    "1 40 80 100, possible",
    "10 10 10 10 10 10 10 50, possible",
    "1 50 100 100, none",
    "1 60 84 92 94, none",
    "10 20 30 40 50 60 70 80 80 80, none",
    "10 50 10 50 10 50, none",
    "10 30 50 10 30 50, none",
    "50 40 30, none",
  })
  void verdictFollowsTheShape(String mebibytes, String expected) throws IOException {
    List<Profile> series = new ArrayList<>();
    for (String level : mebibytes.split(" ", -1)) {
      series.addAll(
          census(series.size())
              .held("app.Main.kept" + LIST, "byte[]", 1024 * Long.parseLong(level))
              .build());
    }

    assertThat(
            Leaks.of(series).suspects().stream()
                .map(each -> each.confidence().toString())
                .findAny()
                .orElse("none"))
        .isEqualTo(expected);
  }

  @Test
  void holderKeepsItsNameWhenItsOwnersRunsAndThreadsChange() throws IOException {
    List<Profile> before =
        census(0)
            .held("app.Main.head -> app.Version.data", "byte[]", 100)
            .counted("1 1")
            .held("[thread \"pool-3\" in app.Main.work]", "byte[]", 100)
            .counted("1")
            .build();
    List<Profile> after =
        census(1)
            .held("app.Main.head -> app.Version.older -> app.Version.data", "byte[]", 900)
            .counted("1 8 9")
            .held("[thread \"pool-*\" in app.Main.work]", "byte[]", 300)
            .counted("30")
            .build();

    assertThat(Diff.of(before, after, INUSE_SPACE, Grouping.HOLDER).entries())
        .containsExactly(
            new Diff.Entry("app.Main.head", 100 << 10, 900 << 10, 0),
            new Diff.Entry("[thread \"pool-*\" in app.Main.work]", 100 << 10, 300 << 10, 0));
  }

  @Test
  void fieldOfADozenBeansIsNamedRatherThanTheFrameworksRegister() throws IOException {
    String beans = "org.springframework.Boot.context -> org.springframework.Registry.beans" + LIST;
    Profile census =
        census(0)
            .held(beans + " -> app.Store.rows" + LIST, "byte[]", 5000)
            .counted("1 1 1 400 12 12 5000")
            .build()
            .get(0);

    assertThat(HolderTree.of(census).holders())
        .map(HolderTree.Node::name)
        .containsExactly("app.Store.rows");
  }
}
