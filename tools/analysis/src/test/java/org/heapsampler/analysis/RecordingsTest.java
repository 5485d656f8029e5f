// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.io.IOException;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordingsTest {
  @ParameterizedTest
  @CsvSource({"exit, 101, 100", "exit, 200, 200", "dump, 101, 101"})
  void outOfMemoryProfileCountsOnlyIfTheJvmDiedOfIt(String trigger, long allocated, long counted)
      throws IOException {
    Profile error =
        new ProfileSketch("1", 0)
            .taken(1, "oom")
            .comment("failed_allocation_class: int[]")
            .site(1, 100)
            .build()
            .get(0);
    Profile later = new ProfileSketch("1", 0).taken(2, trigger).site(1, allocated).build().get(0);
    for (List<Profile> order : List.of(List.of(error, later), List.of(later, error))) {
      Recordings recordings = Recordings.keepingLatest();
      order.forEach(recordings::add);
      assertThat(Top.of(recordings.profiles(), ALLOC_SPACE, Grouping.CALLER).total().value())
          .isEqualTo(1024 * counted);
      assertThat(Caveats.of(recordings.profiles())).singleElement().asString().contains("int[]");
    }
  }
}
