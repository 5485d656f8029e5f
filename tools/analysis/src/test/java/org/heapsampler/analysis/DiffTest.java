// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.io.IOException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DiffTest {
  private static Diff diff(ProfileSketch before, ProfileSketch after) throws IOException {
    return Diff.of(before.build(), after.build(), INUSE_SPACE, Grouping.CALLER);
  }

  @Test
  void linesThatAnEditMovedAreComparedAsOneMethod() throws IOException {
    Diff diff =
        diff(
            new ProfileSketch("1", 0).site(10, 500).site(11, 70),
            new ProfileSketch("2", 0).site(11, 500).site(12, 70));

    assertThat(diff.entries())
        .containsExactly(new Diff.Entry("App.work", 570 * 1024, 570 * 1024, 0));
  }

  @Test
  void linesOfOneRecordingCannotHaveMoved() throws IOException {
    Diff diff =
        diff(new ProfileSketch("1", 0).site(10, 500), new ProfileSketch("1", 0).site(12, 500));
    assertThat(diff.entries()).map(Diff.Entry::change).containsExactly(-500 * 1024L, 500 * 1024L);
  }

  @Test
  void newLineKeepsItsNumber() throws IOException {
    Diff diff =
        diff(
            new ProfileSketch("1", 0).site(10, 500),
            new ProfileSketch("2", 0).site(10, 500).site(12, 70));

    assertThat(diff.entries())
        .filteredOn(Diff.Entry::significant)
        .map(Diff.Entry::name)
        .containsExactly("App.work(App.java:12)");
  }

  @Test
  void siteThatOnlyTheFinerRateCouldSeeIsNoise() throws IOException {
    Diff diff =
        diff(new ProfileSketch("1", 512 * 1024), new ProfileSketch("2", 1024).site(10, 400));

    assertThat(diff.entries()).singleElement().returns(false, Diff.Entry::significant);
  }

  /** Plain 95% margins would raise about 15 alarms in each of these comparisons. */
  @Test
  void manySitesRaiseNoMoreFalseAlarmsThanFew() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    int alarms = 0;
    for (int comparison = 0; comparison < 50; comparison++) {
      Diff diff = diff(sampled("1", random), sampled("2", random));
      alarms += diff.entries().stream().anyMatch(Diff.Entry::significant) ? 1 : 0;
    }
    assertThat(alarms).isLessThanOrEqualTo(2);
  }

  private static ProfileSketch sampled(String id, SplittableRandom random) {
    double chance = -Math.expm1(-1024.0 / 8192);
    ProfileSketch sketch = new ProfileSketch(id, 8192);
    for (int line = 1; line <= 500; line++) {
      long samples = random.doubles(2000).filter(draw -> draw < chance).count();
      sketch.site(line, Math.round(samples / chance));
    }
    return sketch;
  }
}
