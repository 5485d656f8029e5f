// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Heap;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What must hold in a JVM of any shape, and beside any other tool. */
final class BasicCases {
  private BasicCases() {}

  /** A class from an archive has a shorter suffix than others. */
  @Case
  static void generatedClassesHaveNoAddressInTheirNames() {
    Object captured = new Object();
    Runnable work = () -> Marker.sink = new Supplier<?>[] {() -> captured};
    try (Environment environment = Environment.of(0, work)) {
      Row lambda =
          environment
              .profile()
              .rows()
              .ofClass("BasicCases$$Lambda")
              .under("BasicCases$$Lambda.run")
              .having(SampleType.ALLOC_OBJECTS)
              .list()
              .getFirst();
      Check.lacks(lambda.names().toString(), "0x");
    }
  }

  @Case
  static void countsAreExactAtRateZero() {
    List<Object> kept = new ArrayList<>();
    Runnable work =
        () -> {
          kept.add(Marker.keep(500));
          Marker.waste(700);
          Marker.wasteArrays(2, 300_000);
          Trail.walkAll(2);
          Marker.sink = null;
        };
    try (Environment environment = Environment.of(0, work)) {
      Heap.collect();
      Traces all = environment.all();
      long size = Stock.sizeOf(new Marker());
      Check.equal(1200, all.of(Marker.class).where(t -> t.size() == size).count(), "markers");
      Check.equal(2, all.of(Marker[].class).count(), "large arrays");
      Check.equal(2 * Trail.CODES, Trail.verify(all).count(), "ends");
      boolean collects = Heap.COLLECTS;
      Check.equal(
          collects ? 500 : 1200, environment.live().of(Marker.class).count(), "live markers");
      Rows markers = environment.profile().rows().ofClass(Marker.class.getName());
      Check.equal(collects ? 500 * size : 0, markers.sum(SampleType.REACHABLE_SPACE), "reachable");
    }
    Marker.keepUntilHere(kept);
  }

  @Case
  static void estimatesAreUnbiased() {
    int rate = 2048;
    int walks = 3000;
    Estimate expected =
        IntStream.range(0, Trail.CODES)
            .mapToObj(code -> Estimate.ofBytes(2L * walks, Trail.size(code), rate))
            .reduce(Estimate::plus)
            .orElseThrow();
    try (Environment environment =
        Environment.of(rate, () -> Threads.platform(2, () -> Trail.walkAll(walks)))) {
      expected.check(Trail.verify(environment.profile().rows()), SampleType.ALLOC_SPACE, "ends");
    }
  }

  @Case
  static void stacksEqualGetStackTrace() {
    Runnable walk =
        () -> IntStream.range(0, Trail.CODES).forEach(code -> Trail.walk(code, Thread::yield));
    Runnable work =
        () -> {
          Jni.call(walk);
          Threads.virtual(2, walk);
        };
    Check.equal(
        3 * Trail.CODES, Trail.verify(Oracle.compare(Trail.End[].class, work)).count(), "ends");
  }
}
