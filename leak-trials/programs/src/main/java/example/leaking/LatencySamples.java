// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.Arrays;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A statistic keeps every measurement, in one array that grows by half when it is full. */
final class LatencySamples {
  static final class Percentiles {
    // holder: Percentiles\.values|LatencySamples\.latency
    long[] values = new long[1024];
    int size;

    void record(long value) {
      if (size == values.length) {
        values = Arrays.copyOf(values, size + size / 2); // leak
      }
      values[size++] = value;
    }
  }

  static final Percentiles latency = new Percentiles();

  public static void main(String[] args) {
    Random random = new Random(2);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 5000; i++) {
        latency.record(random.nextInt(1_000_000));
      }
      traffic.leaked(8 * 5000);
    }
  }
}
