// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sampled objects, small to humongous, that are kept while the collector moves them about. */
final class Survivors {
  private static final class Element {}

  private static final int COUNT = 400;

  private final Object[] kept = new Object[COUNT];
  private final long owner = Thread.currentThread().threadId();

  /** Each has a size of its own, by which its sample is known. */
  void allocate() {
    for (int i = 0; i < COUNT; i++) {
      kept[i] = new Element[4 * i + (i % 150 == 0 ? 300_000 : 0)];
    }
  }

  void dropSome(Random random) {
    for (int i = 0; i < COUNT / 4; i++) {
      kept[random.nextInt(COUNT)] = null;
    }
  }

  Set<Long> keptSizes() {
    return Stream.of(kept).filter(Objects::nonNull).map(Stock::sizeOf).collect(Collectors.toSet());
  }

  Set<Long> sizesIn(Traces traces) {
    return traces.of(Element[].class).where(trace -> trace.threadId() == owner).list().stream()
        .map(Trace::size)
        .collect(Collectors.toSet());
  }

  /** Allocates so many megabytes, of which the last few stay alive meanwhile. */
  static void churn(int megabytes) {
    Object[] recent = new Object[4096];
    for (int i = 0; i < megabytes * 1024; i++) {
      recent[i % recent.length] = new byte[1008];
    }
    Marker.keepUntilHere(recent);
  }
}
