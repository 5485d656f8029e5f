// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Distances are exponential, and weights add up to the truth for any size and thread life
 * @requires vm.jvmti
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m TestEstimates
 */

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Stats;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class TestEstimates {
  private static final int K = 1024;
  private static final int M = K * K;

  public static void main(String[] args) throws Exception {
    Cases.run(TestEstimates.class, args);
  }

  private static void checkArrays(int bytes, int rate, int count) {
    long base = Stock.sizeOf(new Marker[0]);
    int length = (int) ((bytes - base) * K / (Stock.sizeOf(new Marker[K]) - base));
    long size = Stock.sizeOf(new Marker[length]);
    Traces traces = Environment.sample(rate, () -> Marker.wasteArrays(count, length));
    Estimate.ofObjects(count, size, rate)
        .check(traces.of(Marker[].class).weight(), "arrays of " + size + " at rate " + rate);
  }

  @Case
  static void totalsHoldFrom16BytesTo8Megabytes() {
    checkArrays(16, 32 * K, 42_000_000);
    checkArrays(24, 50, 40_000);
    checkArrays(K, 4 * K, 80_000);
    checkArrays(64 * K, 32 * K, 3600);
    checkArrays(M, 256 * K, 800);
    checkArrays(8 * M, M, 340);
  }

  /** A sampler with a fixed step, or one that carries a remainder over, favours one of the two. */
  @Case
  static void aSmallObjectAfterALargeOneIsNotFavoured() {
    int pairs = 400_000;
    int rate = 256;
    Runnable work =
        () -> {
          for (int i = 0; i < pairs; i++) {
            Marker.sink = new long[12];
            Marker.sink = new Marker();
          }
        };
    Estimate.ofObjects(pairs, Stock.sizeOf(new Marker()), rate)
        .check(Environment.sample(rate, work).of(Marker.class).weight(), "small objects");
  }

  /** The VM allocates these itself, on a path that shows the sampler only some of them. */
  @Case
  static void totalsHoldForWhatTheVmAllocates() {
    int count = 400_000;
    int rate = 256;
    Runnable work =
        () -> {
          for (int i = 0; i < count; i++) {
            Marker.sink = Jni.allocObject(Marker.class);
            Marker.sink = new long[3];
            Marker.sink = Jni.newArray(Marker.class, 5);
          }
        };
    Traces traces = Environment.sample(rate, work);
    Estimate.ofObjects(count, Stock.sizeOf(new Marker()), rate)
        .check(traces.of(Marker.class).weight(), "objects");
    Estimate.ofObjects(count, Stock.sizeOf(new Marker[5]), rate)
        .check(traces.of(Marker[].class).weight(), "arrays");
  }

  private static void checkShortThreads(Thread.Builder builder) {
    int threads = 4000;
    int perThread = 400;
    int rate = 1200;
    Runnable work =
        () -> {
          for (int i = 0; i < threads / 20; i++) {
            Threads.run(builder, 20, () -> Marker.waste(perThread));
          }
        };
    long size = Stock.sizeOf(new Marker());
    Traces traces = Environment.sample(rate, work).of(Marker.class);
    Estimate.ofObjects((long) threads * perThread, size, rate).check(traces.weight(), "objects");

    // Threads that drew the same numbers would all have the same count.
    double p = Estimate.probability(size, rate);
    double exactlyFive = Math.pow(1 - p, perThread - 5);
    for (int i = 0; i < 5; i++) {
      exactlyFive *= p * (perThread - i) / (i + 1);
    }
    Map<Long, Long> counts =
        traces.list().stream()
            .collect(Collectors.groupingBy(Trace::threadId, Collectors.counting()));
    Estimate.ofSuccesses(threads, exactlyFive)
        .checkRoughly(Collections.frequency(counts.values(), 5L), "threads with five samples");
  }

  @Case
  static void totalsHoldForShortPlatformThreads() {
    checkShortThreads(Thread.ofPlatform());
  }

  @Case
  static void totalsHoldForShortVirtualThreads() {
    checkShortThreads(Thread.ofVirtual());
  }

  /** The number of objects from each sample to the next. No other thread allocates meanwhile. */
  private static int[] gaps(Environment environment, int count) {
    int[] gaps = new int[count];
    long[] stats = new long[5];
    environment.getStats(stats);
    for (int i = 0; i < count; i++) {
      long samples = stats[0];
      while (stats[0] == samples) {
        Marker.sink = new Marker();
        gaps[i]++;
        environment.getStats(stats);
      }
    }
    return gaps;
  }

  @Case
  static void distancesAreExponentialAndIndependent() {
    int rate = 160;
    int count = 160_000;
    double miss = 1 - Estimate.probability(Stock.sizeOf(new Marker()), rate);
    int[] gaps;
    Stats stats;
    try (Environment environment = Environment.capable()) {
      environment.start(rate, 0);
      gaps = gaps(environment, count);
      stats = environment.stats();
    }
    int[] edges = {0, 2, 5, 9, 14, 22, 40, 70, Integer.MAX_VALUE};
    for (int i = 1; i < edges.length; i++) {
      int low = edges[i - 1];
      int high = edges[i];
      double hits = (double) IntStream.of(gaps).filter(gap -> gap > low && gap <= high).count();
      Estimate bin = Estimate.ofSuccesses(count, Math.pow(miss, low) - Math.pow(miss, high));
      if (low < 22) {
        bin.check(hits, "gaps above " + low);
      } else {
        bin.checkRoughly(hits, "gaps above " + low);
      }
    }
    double longPairs =
        (double)
            IntStream.range(0, count / 2)
                .filter(i -> gaps[2 * i] > 7 && gaps[2 * i + 1] > 7)
                .count();
    Estimate.ofSuccesses(count / 2, Math.pow(miss, 14)).check(longPairs, "long gaps in a row");

    // By Chernoff's bound, the mean of n exponentials is off by the fraction t with probability
    // below 2 exp(-n (t - ln(1 + t))), here 1e-13. Rounding down takes less than 1 from each.
    Check.atLeast(count, stats.distanceCount(), "sample_rate_count");
    double mean = (double) stats.distanceSum() / stats.distanceCount();
    Check.that(mean > 0.98 * rate - 1 && mean < 1.02 * rate, "mean distance " + mean);
  }
}
