// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.Top;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * What one measurement iteration allocated. All numbers are bytes per operation.
 *
 * @param dump the recording, as the JVM wrote it
 * @param operations as {@code -prof gc} counts them, with those of the ramps up and down
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Iteration(
    byte[] dump, long operations, double total, double margin, Map<String, Double> sites)
    implements Serializable {

  /** The method of JMH's controlling thread from which it calls profilers, this one included. */
  private static final String HARNESS = "org.openjdk.jmh.runner.BenchmarkHandler.runIteration";

  static Iteration of(byte[] dump, long operations) {
    Top top = Top.of(List.of(read(dump)), SampleType.ALLOC_SPACE, Grouping.APP);
    double divisor = Math.max(1, operations);
    Map<String, Double> sites = new HashMap<>();
    top.entries().forEach(site -> sites.put(site.name(), site.estimate().value() / divisor));
    return new Iteration(
        dump, operations, top.total().value() / divisor, top.total().margin() / divisor, sites);
  }

  Profile profile() {
    return read(dump);
  }

  private static Profile read(byte[] dump) {
    try {
      return Profile.read(dump).filter(Iteration::isBenchmarkHistory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isBenchmarkHistory(Row row) {
    return !row.isLive() && row.stack().stream().noneMatch(frame -> frame.method().equals(HARNESS));
  }
}
