// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * A measured value and half the width of its 95% confidence interval. The margin is zero for a
 * count or a single reading.
 */
record Estimate(double value, double margin) {
  private static final double TRIMMED_AT_EACH_END = 0.2;

  static Estimate exactly(double value) {
    return new Estimate(value, 0);
  }

  /**
   * The trimmed mean, which a round that the machine disturbed cannot move far, with the interval
   * of Tukey and McLaughlin. Fewer than five readings are not trimmed.
   */
  static Estimate of(List<Double> readings) {
    if (readings.isEmpty()) {
      throw new IllegalArgumentException("no readings");
    }
    double[] sorted = readings.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    int count = sorted.length;
    int cut = (int) (count * TRIMMED_AT_EACH_END);
    int kept = count - 2 * cut;
    double mean = StatUtils.mean(sorted, cut, kept);
    if (kept == 1) {
      return exactly(mean);
    }
    double[] winsorized =
        Arrays.stream(sorted)
            .map(x -> Math.clamp(x, sorted[cut], sorted[cut + kept - 1]))
            .toArray();
    double error = Math.sqrt(StatUtils.variance(winsorized) * count) / kept;
    return new Estimate(
        mean, error * new TDistribution(kept - 1).inverseCumulativeProbability(0.975));
  }

  Estimate times(double factor) {
    return new Estimate(value * factor, margin * Math.abs(factor));
  }

  /** The difference of independent estimates. */
  Estimate minus(Estimate other) {
    return new Estimate(value - other.value, Math.hypot(margin, other.margin));
  }

  /** The quotient of independent estimates. Its margin holds while the divisor's is small. */
  Estimate over(Estimate divisor) {
    double quotient = value / divisor.value;
    return new Estimate(
        quotient, Math.hypot(margin, quotient * divisor.margin) / Math.abs(divisor.value));
  }

  /** Such as {@code 1,230 ± 45 ns}: as many decimals as the margin justifies. */
  String format(String unit) {
    if (!Double.isFinite(value) || !Double.isFinite(margin)) {
      return "undefined";
    }
    int decimals = Math.min(decimalsFor(value, 3), margin == 0 ? 3 : decimalsFor(margin, 2));
    String pattern = "%,." + decimals + "f";
    String spread = margin == 0 ? "" : String.format(Locale.ROOT, " ± " + pattern, margin);
    return withUnit(String.format(Locale.ROOT, pattern, value) + spread, unit);
  }

  static String withUnit(String number, String unit) {
    return unit.isEmpty() || unit.equals("%") ? number + unit : number + " " + unit;
  }

  private static int decimalsFor(double number, int significantDigits) {
    BigDecimal rounded =
        BigDecimal.valueOf(number).round(new MathContext(significantDigits, RoundingMode.HALF_UP));
    return Math.clamp(rounded.scale() + significantDigits - rounded.precision(), 0, 3);
  }
}
