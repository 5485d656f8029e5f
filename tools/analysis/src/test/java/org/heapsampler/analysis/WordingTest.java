// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;

class WordingTest {
  @Test
  void quantitiesHaveThreeDigitsAndTheLargestUnit() {
    assertThat(List.of(0L, 999L, 1000L, 10_235L, 1_048_575L, -1_572_864L, Long.MIN_VALUE))
        .map(Units::bytes)
        .containsExactly(
            "0 B", "999 B", "0.98 KiB", "10.0 KiB", "1.00 MiB", "-1.50 MiB", "-8.00 EiB");
    assertThat(List.of(999L, 1500L, 150_000L, 9_000_000L, 216_000_000L))
        .map(Units::millis)
        .containsExactly("999 ms", "1.50 s", "2.50 min", "2.50 h", "2.50 d");
  }

  @Test
  void cutPathsAreMentionedOnceTheyHoldANotableShare() throws IOException {
    ProfileSketch profile =
        new ProfileSketch("1", 0)
            .held("App.cache", "byte[]", 300)
            .held("App.graph -> [...]", "byte[]", 1);
    assertThat(Caveats.of(profile.build())).isEmpty();

    profile.held("[thread \"main\"] -> [...]", "byte[]", 99);
    assertThat(Caveats.of(profile.build()))
        .singleElement()
        .asString()
        .contains("100 KiB (25.0%", "cut short");
  }

  @Test
  void whatWeakensAProfileIsPassedOn() throws IOException {
    List<Profile> weakened =
        new ProfileSketch("1", 0)
            .comment("memory_limit_reached: true")
            .comment("collection: skipped: no collector")
            .comment("paths: 3 of 9 missing: time limit")
            .build();

    assertThat(String.join("\n", Caveats.of(weakened)))
        .contains("HeapSamplingMaxMemory", "skipped: no collector", "3 of 9 missing");
    assertThat(Caveats.of(new ProfileSketch("1", 0).comment("paths: complete").build())).isEmpty();
  }
}
