// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.ALLOC_OBJECTS;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.nio.file.Path;
import java.util.List;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.Top;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.heapsampler.cli.programs.Trials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarginTest {
  /** Five standard deviations of a share near 95% in 2,000 trials: 3 in 10 million by chance. */
  private static final double CHANCE = 5 * Math.sqrt(0.95 * 0.05 / Trials.TRIALS);

  @Test
  void marginsCoverTheTruthAbout95TimesIn100(@TempDir Path folder) throws Exception {
    // About 5, 30 and 240 samples a trial.
    Running.finish(
            Tool.java(
                folder,
                "-XX:+UseSerialGC",
                "-Xmn16m",
                Tool.program(Trials.class, "trials.pb.gz", 40, 250, 2000)))
        .expect(0);
    Profile profile =
        Profile.read(folder.resolve("trials.pb.gz"))
            .filter(row -> row.stack().get(0).method().endsWith("Trials.allocate"));

    for (SampleType type : List.of(ALLOC_SPACE, ALLOC_OBJECTS)) {
      Top top = Top.of(List.of(profile), type, Grouping.THREAD);
      assertThat(coverage(top, type, 40)).isGreaterThan(0.95 - CHANCE);
      assertThat(coverage(top, type, 250)).isGreaterThan(0.95 - CHANCE);
      // Here the margin is 2.14 standard deviations and covers 96.7%; one a third wider would fail.
      assertThat(coverage(top, type, 2000)).isBetween(0.95 - CHANCE, 0.967 + CHANCE);
    }
  }

  /** A trial that drew no sample has no entry, and counts as a miss. */
  private static double coverage(Top top, SampleType type, long arrays) {
    long truth = arrays * (type.countsBytes() ? Trials.ARRAY_BYTES : 1);
    long covered =
        top.entries().stream()
            .filter(entry -> entry.name().startsWith(arrays + "/"))
            .map(Top.Entry::estimate)
            .filter(estimate -> Math.abs(estimate.value() - truth) <= estimate.margin())
            .count();
    return (double) covered / Trials.TRIALS;
  }
}
