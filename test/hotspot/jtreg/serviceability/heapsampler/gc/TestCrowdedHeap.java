// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary Samples follow their objects through mixed pauses and evacuation failures
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx48m -XX:+UseG1GC -XX:G1PeriodicGCInterval=100 TestCrowdedHeap timer
 */

/*
 * @test id=Parallel
 * @summary The same through failed promotions
 * @requires vm.gc.Parallel
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx48m -XX:+UseParallelGC -XX:-UseGCOverheadLimit TestCrowdedHeap
 */

/*
 * @test id=Serial
 * @summary The same through failed promotions
 * @requires vm.gc.Serial
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx48m -XX:+UseSerialGC TestCrowdedHeap
 */

/*
 * @test id=Z
 * @summary The same through minor collections inside major ones
 * @requires vm.gc.Z
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx96m -XX:+UseZGC -XX:ZCollectionIntervalMinor=0.02
 *      -XX:ZCollectionIntervalMajor=0.1 TestCrowdedHeap timer
 */

/*
 * @test id=Shenandoah
 * @summary The same through degenerated, full, young and old cycles
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx64m -XX:+UseShenandoahGC -XX:+UnlockDiagnosticVMOptions
 *      -XX:ShenandoahGCMode=passive -XX:+ShenandoahDegeneratedGC TestCrowdedHeap
 * @run main/othervm -Xmx64m -XX:+UseShenandoahGC -XX:+UnlockDiagnosticVMOptions
 *      -XX:ShenandoahGCHeuristics=aggressive TestCrowdedHeap timer
 * @run main/othervm -Xmx96m -XX:+UseShenandoahGC -XX:+UnlockExperimentalVMOptions
 *      -XX:ShenandoahGCMode=generational -XX:ShenandoahGuaranteedYoungGCInterval=20
 *      -XX:ShenandoahGuaranteedOldGCInterval=100 TestCrowdedHeap timer
 */

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.RECENT_SPACE;

import heapsampler.Allocate;
import heapsampler.Check;
import heapsampler.Recording;
import heapsampler.Rows;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A cache fills much of the heap and its entries keep being replaced, so the collector takes its
 * rare paths. With the argument "timer", the flags also make it start whole-heap cycles by itself.
 */
public class TestCrowdedHeap {
  private static final int ENTRIES = 6000;
  private static final int SIZE = 4096;
  private static final int HUMONGOUS_SIZE = 1 << 20;
  private static final int REPLACEMENTS = 60_000;

  private static final int DUMPS_DURING_CHURN = 3;

  static final Object[] cache = new Object[ENTRIES];
  private static long allocated;

  public static void main(String[] args) {
    try (Recording recording = Recording.start("rate=64 depth=1")) {
      CompletableFuture<?> churn = CompletableFuture.runAsync(TestCrowdedHeap::churn);
      for (int i = 0; i < DUMPS_DURING_CHURN && !churn.isDone(); i++) {
        Check.equal("done", recording.dump().comments().text("collection"), "collection");
      }
      churn.join();
      recording.stop();
      if (args.length > 0) {
        checkOwnCyclesFindTheDead(recording);
      }
      Rows rows = Allocate.rows(recording.dump("paths=true pathslimit=10m"));
      System.out.println(recording.status().lines());
      Check.equal(allocated, rows.sum(ALLOC_SPACE), "allocated bytes");
      Check.equal(cachedBytes(), rows.sum(REACHABLE_SPACE), "reachable bytes");
      Check.equal(cachedBytes(), notCollected(rows), "bytes not collected");
      // A sample that had lost track of its object would have no such path.
      Check.equal(
          Set.of("TestCrowdedHeap.cache -> java.lang.Object[]"),
          rows.having(REACHABLE_SPACE).labels("path"),
          "paths");
    }
  }

  private static void churn() {
    Random random = new Random(4);
    for (int i = 0; i < REPLACEMENTS; i++) {
      boolean humongous = i % 1000 == 0;
      int size = humongous ? HUMONGOUS_SIZE : SIZE;
      cache[humongous ? 0 : random.nextInt(1, ENTRIES)] = Allocate.array(size);
      allocated += size;
    }
  }

  private static void checkOwnCyclesFindTheDead(Recording recording) {
    Arrays.fill(cache, ENTRIES / 2, ENTRIES, null);
    Check.eventually(
        () -> {
          Rows rows = Allocate.rows(recording.peek());
          Check.atLeast(cachedBytes(), notCollected(rows), "bytes not collected");
          return notCollected(rows) == cachedBytes() && rows.sum(REACHABLE_SPACE) == cachedBytes();
        },
        "a cycle that leaves just the cache reachable");
  }

  private static long notCollected(Rows rows) {
    return rows.sum(INUSE_SPACE) + rows.sum(RECENT_SPACE);
  }

  private static long cachedBytes() {
    return HUMONGOUS_SIZE
        + SIZE * (Arrays.stream(cache).filter(entry -> entry != null).count() - 1);
  }
}
