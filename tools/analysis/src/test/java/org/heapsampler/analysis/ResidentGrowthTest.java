// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResidentGrowthTest {
  /** Sizes are in MiB. The process starts with 100 resident, of which 50 are heap. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all is touched          | 200 | 60 |  70 | 10 | 70 | 20
          most is never touched   | 130 | 60 | 900 | 10 | 20 |  0
          freed memory is kept    | 400 | 50 |   0 |  0 |  0 | 300
          the heap shrank         | 110 | 10 |  45 |  0 | 45 |  5
          the process shrank      |  80 | 50 |  30 |  0 |  0 |  0
          """)
  void noPartIsNegativeOrMoreThanTheGrowth(
      String name, long resident, long heapResident, long unfreed, long heap, long lines, long rest)
      throws IOException {
    List<Profile> profiles =
        new ProfileSketch("id", 0)
            .site(1, unfreed << 10)
            .comment("event: native")
            .comment("resident_size_at_start: " + (100 << 20))
            .comment("heap_resident_at_start: " + (50 << 20))
            .comment("resident_size: " + (resident << 20))
            .comment("heap_resident: " + (heapResident << 20))
            .build();

    ResidentGrowth growth = ResidentGrowth.of(profiles).orElseThrow();

    assertThat(List.of(growth.heap(), growth.nativeLines(), growth.unexplained()))
        .as(name)
        .containsExactly(heap << 20, lines << 20, rest << 20);
    assertThat(growth.parts().get(1).name().startsWith("or less")).isEqualTo(unfreed > lines);
  }
}
