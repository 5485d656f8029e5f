// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Verdicts on native profiles that a real JVM does not write on demand. */
class NativeVerdictTest {
  /** The process has 500 MiB at the start, and one line takes 1 MiB each second for 100 seconds. */
  private static ProfileSketch steadyIntake(long residentMiB) {
    ProfileSketch sketch =
        new ProfileSketch("id", 0)
            .lasting(100)
            .comment("event: native")
            .comment("resident_size_at_start: " + (500 << 20))
            .comment("resident_size: " + (residentMiB << 20));
    for (int age = 0; age < 100; age++) {
      sketch.site(1, 1024).aged(age);
    }
    return sketch;
  }

  @Test
  void intakeIsOnlyAHintWhereTheProcessHasNotGrown() throws IOException {
    assertThat(Leaks.of(steadyIntake(600).build()).suspects())
        .map(Suspect::confidence)
        .containsExactly(Suspect.Confidence.LIKELY);
    assertThat(Leaks.of(steadyIntake(502).build()).suspects())
        .map(Suspect::confidence)
        .containsExactly(Suspect.Confidence.POSSIBLE);
  }

  @Test
  void aProfileWithoutAgesIsNoAllClear() throws IOException {
    Leaks leaks =
        Leaks.of(
            new ProfileSketch("id", 0)
                .lasting(100)
                .comment("event: native")
                .site(1, 100_000)
                .build());

    assertThat(leaks.acquittal()).isEmpty();
    assertThat(leaks.notes())
        .anyMatch(note -> note.startsWith("Cannot tell: the native profile has no ages"));
  }
}
