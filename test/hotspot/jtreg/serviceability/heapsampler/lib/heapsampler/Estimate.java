// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

/**
 * What an unbiased estimate of a known total may come to.
 *
 * <p>Distances are exponential, so each object of size s is sampled independently, with p = 1 -
 * exp(-s / rate), and then adds v / p to the estimate, where v is 1 or s. The estimate is a sum of
 * independent terms with variance V = sum of v^2 (1 - p) / p, none of which strays from its mean by
 * more than M = max of v / p. By Bernstein's inequality it misses the truth by t or more with
 * probability at most 2 exp(-t^2 / (2 V + 2 M t / 3)), however few the samples. {@link #margin}
 * solves that for t.
 */
public record Estimate(double truth, double variance, double largestTerm) {
  /** Ten thousand checks together fail by chance less than once in a million runs. */
  private static final double FALSE_ALARM = 1e-10;

  /** An estimate that is 10% off, and within this of its own mean, is outside the margin. */
  private static final double WIDEST_USEFUL_MARGIN = 0.05;

  public static double probability(long size, long rate) {
    return rate == 0 ? 1 : -Math.expm1(-(double) size / rate);
  }

  /** The estimated number of objects of one size. */
  public static Estimate ofObjects(long count, long size, long rate) {
    return sumOfTrials(count, probability(size, rate), 1);
  }

  /** The estimated bytes of objects of one size. */
  public static Estimate ofBytes(long count, long size, long rate) {
    return sumOfTrials(count, probability(size, rate), (double) size);
  }

  /** The number of successes in independent trials, such as the number of samples. */
  public static Estimate ofSuccesses(long trials, double probability) {
    return sumOfTrials(trials, probability, probability);
  }

  private static Estimate sumOfTrials(long count, double p, double value) {
    return new Estimate(count * value, count * value * value * (1 - p) / p, p == 1 ? 0 : value / p);
  }

  public Estimate plus(Estimate other) {
    return new Estimate(
        truth + other.truth, variance + other.variance, Math.max(largestTerm, other.largestTerm));
  }

  public double margin() {
    double log = Math.log(2 / FALSE_ALARM);
    double skew = log * largestTerm / 3;
    return skew + Math.sqrt(skew * skew + 2 * log * variance);
  }

  /** Checks the estimate, and that there were samples enough to catch a bias of 10%. */
  public void check(double actual, String what) {
    checkPower(what);
    checkWithin(margin(), actual, what);
  }

  /** As {@link #check(double, String)}, for a sum of rows, each of which was rounded. */
  public void check(Rows rows, SampleType type, String what) {
    checkPower(what);
    double rounding = rows.having(type).list().size() / 2.0;
    checkWithin(margin() + rounding, (double) rows.sum(type), type.pprofName() + " of " + what);
  }

  /** Checks an estimate that by design rests on too few samples to show a bias of 10%. */
  public void checkRoughly(double actual, String what) {
    checkWithin(margin(), actual, what);
  }

  private void checkPower(String what) {
    Check.that(
        margin() <= WIDEST_USEFUL_MARGIN * truth,
        what + ": too few samples to catch a bias, the margin is " + margin() / truth);
  }

  private void checkWithin(double margin, double actual, String what) {
    String report = "%s: %.0f, truth %.0f +- %.0f".formatted(what, actual, truth, margin);
    System.out.println(report);
    Check.that(Math.abs(actual - truth) <= margin, report);
  }
}
