// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

/** A {@code jvmtiHeapSamplingStats}. */
public record Stats(
    long samples, long collected, long distanceSum, long distanceCount, long depthSum) {
  public static final Stats EMPTY = new Stats(0, 0, 0, 0, 0);
}
