// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EstimateTest {
  @Test
  void intervalCoversTheTruthNineteenTimesInTwentyDespiteDisturbedRounds() {
    Random random = new Random(1);
    int covered = 0;
    for (int trial = 0; trial < 4000; trial++) {
      List<Double> readings =
          random
              .doubles(20)
              .mapToObj(u -> 100 + random.nextGaussian() * (u < 0.1 ? 50 : 1))
              .toList();
      Estimate estimate = Estimate.of(readings);
      covered += Math.abs(estimate.value() - 100) <= estimate.margin() ? 1 : 0;
    }
    // 3800 is expected, with a standard deviation of 14.
    assertThat(covered).isBetween(3730, 3870);
  }

  @Test
  void showsNoMoreDecimalsThanTheMarginJustifies() {
    assertThat(new Estimate(1234.56, 45.6).format("ns")).isEqualTo("1,235 ± 46 ns");
    assertThat(new Estimate(0.12345, 0.0123).format("%")).isEqualTo("0.123 ± 0.012%");
    assertThat(Estimate.exactly(56.04).format("bytes")).isEqualTo("56.0 bytes");
  }

  @Test
  void targetIsMetOrMissedOnlyByTheWholeInterval() {
    Report report = new Report();
    report.atMost("below", new Estimate(8, 1), 10, "ms");
    report.atMost("astride", new Estimate(9, 2), 10, "ms");
    report.atMost("above", new Estimate(12, 1), 10, "ms");
    assertThat(report.markdown())
        .containsPattern("below .*\\| met ")
        .containsPattern("astride .*\\| unclear ")
        .containsPattern("above .*\\| missed ");
  }
}
