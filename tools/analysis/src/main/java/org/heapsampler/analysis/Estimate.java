// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.List;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * A total that was estimated from samples, and how far off it may be.
 *
 * <p>An object of size s is sampled with probability 1/w and then counts w times, so it adds
 * s²(w-1) to the variance. Only one such object in w is seen, so a row of value v adds v·s(w-1).
 * Call s(w-1) the row's step: what one sample more or less does to the total. Counted in steps, the
 * total is a Poisson count n, and n + 2 ± 2√(n+1) covers its mean 95% of the time. The usual n ±
 * 2√n does not when n is small.
 *
 * @param value the estimate
 * @param variance of the estimate; 0 if it is exact
 * @param step the rows' steps, averaged by how much each adds to the variance
 */
public record Estimate(long value, double variance, double step) {
  static final Estimate ZERO = new Estimate(0, 0, 0);
  private static final double SIGMAS = 2;

  /** Sums one type over rows. */
  public static Estimate of(List<Row> rows, SampleType type) {
    return of(rows, type, 0);
  }

  /** Sums rows, with the error that they would have if sampled no finer than {@code leastRate}. */
  static Estimate of(List<Row> rows, SampleType type, long leastRate) {
    long total = 0;
    double variance = 0;
    double weightedSteps = 0;
    for (Row row : rows) {
      long value = row.value(type);
      if (value != 0) {
        double size = type.countsBytes() ? Math.max(row.objectBytes(), 1) : 1;
        double step = size * (row.weightAt(Math.max(row.rate(), leastRate)) - 1);
        double rowVariance = Math.abs((double) value) * step;
        total += value;
        variance += rowVariance;
        weightedSteps += rowVariance * step;
      }
    }
    return new Estimate(total, variance, variance == 0 ? 0 : weightedSteps / variance);
  }

  /** Returns the distance from the value within which the truth lies at least 95% of the time. */
  public long margin() {
    return margin(SIGMAS);
  }

  /** Returns the wider side of the interval of so many standard deviations. */
  long margin(double sigmas) {
    double shift = sigmas * sigmas / 2 * step;
    return Math.round(shift + sigmas * Math.sqrt(variance + shift * step / 2));
  }

  /**
   * Returns this multiplied by {@code factor}, with the error that it would have if each sample had
   * been multiplied by {@code sampleFactor}, which is at least as large.
   */
  Estimate scaled(double factor, double sampleFactor) {
    return new Estimate(
        Math.round(value * factor), variance * factor * sampleFactor, step * sampleFactor);
  }

  /** Returns the sum with an estimate from other samples. */
  Estimate plus(Estimate other) {
    double sum = variance + other.variance;
    double meanStep = sum == 0 ? 0 : (variance * step + other.variance * other.step) / sum;
    return new Estimate(value + other.value, sum, meanStep);
  }

  /**
   * Returns the change since an earlier estimate. Samples that are in both cancel, and their error
   * with them.
   */
  Estimate minus(Estimate earlier, double sharedVariance) {
    Estimate both = plus(earlier);
    double rest = Math.max(0, both.variance - 2 * sharedVariance);
    return new Estimate(value - earlier.value, rest, both.step);
  }
}
