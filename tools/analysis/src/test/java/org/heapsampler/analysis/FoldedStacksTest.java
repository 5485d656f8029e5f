// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stacks that the JVM shortens at its memory limit, each given innermost frame first. */
class FoldedStacksTest {
  private static List<Profile> profile(String stack) throws IOException {
    return new ProfileSketch("1", 0).site(1, 1).stack(stack.split(" ", -1)).build();
  }

  @ParameterizedTest
  @CsvSource({
    "java.util.Arrays.copyOf [folded] a.App.leak [folded], a.App.leak, a, java.util.Arrays.copyOf",
    "[folded] a.App.leak [folded], a.App.leak, a, a.App.leak",
    "[folded] java.util.Timer.run [folded], java.util.Timer.run, java.util, java.util.Timer.run",
    "[folded], [folded], [folded], [folded]"
  })
  void markerNamesAGroupOnlyIfNoMethodIsLeft(
      String stack, String caller, String callersPackage, String innermost) throws IOException {
    List<Profile> profile = profile(stack);

    assertThat(List.of(Grouping.CALLER, Grouping.PACKAGE, Grouping.METHOD, Grouping.LINE))
        .map(grouping -> Top.of(profile, INUSE_SPACE, grouping).entries().get(0).name())
        .containsExactly(caller, callersPackage, innermost, innermost);
  }

  @Test
  void flameGraphKeepsTheCallerAndShowsTheGaps() throws IOException {
    StringWriter out = new StringWriter();
    CollapsedStacks.write(
        profile("java.util.Arrays.copyOf [folded] a.App.leak [folded]"), INUSE_SPACE, out);

    assertThat(out)
        .hasToString("[folded];a.App.leak;[folded];java.util.Arrays.copyOf;byte[] 1024\n");
  }
}
