// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary The sampler keeps nothing alive, and the sample types mean the same on each collector
 * @requires vm.gc.G1
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -Xms320m -Xmx320m -XX:MetaspaceSize=128m
 *      -XX:+UseG1GC -Xmn128m -XX:G1HeapRegionSize=1m -XX:-G1UseAdaptiveIHOP TestCollections
 */

/*
 * @test id=Parallel
 * @summary The sampler keeps nothing alive, and the sample types mean the same on each collector
 * @requires vm.gc.Parallel
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -Xms320m -Xmx320m -XX:MetaspaceSize=128m
 *      -XX:+UseParallelGC -Xmn128m TestCollections
 */

/*
 * @test id=Serial
 * @summary The sampler keeps nothing alive, and the sample types mean the same on each collector
 * @requires vm.gc.Serial
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -Xms320m -Xmx320m -XX:MetaspaceSize=128m
 *      -XX:+UseSerialGC -Xmn128m TestCollections
 */

/*
 * @test id=Z
 * @summary The sampler keeps nothing alive, and the sample types mean the same on each collector
 * @requires vm.gc.Z
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -Xms320m -Xmx320m -XX:MetaspaceSize=128m
 *      -XX:+UseZGC -XX:+ZCollectionIntervalOnly TestCollections
 */

/*
 * @test id=Shenandoah
 * @summary The sampler keeps nothing alive, and the sample types mean the same on each collector
 * @requires vm.gc.Shenandoah
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -Xms320m -Xmx320m -XX:MetaspaceSize=128m
 *      -XX:+UseShenandoahGC -XX:ShenandoahGCHeuristics=static TestCollections
 */

/*
 * @test id=GenerationalShenandoah
 * @summary The sampler keeps nothing alive, and the sample types mean the same on each collector
 * @requires vm.gc.Shenandoah
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -Xms320m -Xmx320m -XX:MetaspaceSize=128m
 *      -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational
 *      -XX:+UnlockExperimentalVMOptions -XX:ShenandoahGenerationalMinTenuringAge=6
 *      -XX:ShenandoahGenerationalMaxTenuringAge=6 -XX:ShenandoahImmediateThreshold=100
 *      -XX:ShenandoahGarbageThreshold=0 -XX:ShenandoahIgnoreGarbageThreshold=0
 *      -XX:ShenandoahAdaptiveDecayFactor=0 -XX:ShenandoahAdaptiveInitialSpikeThreshold=1000000
 *      -XX:ShenandoahLearningSteps=0 -XX:ShenandoahInitFreeThreshold=100 TestCollections
 */

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.PEAK_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.RECENT_SPACE;
import static heapsampler.SampleType.SURVIVED_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Fields;
import heapsampler.Generated;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.SampleType;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.test.whitebox.WhiteBox;

/**
 * The flags leave room enough that only the test starts collections. Every array is sampled, so all
 * totals are exact. Generational Shenandoah is told to evacuate in every cycle, to promote at one
 * age, and to keep its first, low estimate of the allocation rate. Otherwise it would start cycles
 * by itself on a slow machine.
 */
public class TestCollections {
  private static final Collector COLLECTOR = Collector.current();
  private static final WhiteBox WHITE_BOX = Collector.WHITE_BOX;
  private static final int COUNT = 200;
  private static final int SMALL = 256;
  private static final int MEDIUM = 1024;
  private static final int LARGE = 4096;
  private static final int MB = 1 << 20;

  static Object[] first;
  static Object[] second;

  public static void main(String[] args) throws Exception {
    Cases.run(TestCollections.class, args);
  }

  private static Recording record(Runnable work) {
    first = null;
    second = null;
    COLLECTOR.collectWhole();
    return Recording.of("rate=0", work);
  }

  /** Checks that the arrays of this size count in full for these types, and for no others. */
  private static void checkCountedAs(Profile profile, int size, SampleType... types) {
    Rows rows = Allocate.rows(profile, size);
    long all = rows.sum(ALLOC_SPACE);
    Check.equal((long) COUNT * size, all, "bytes allocated");
    List<SampleType> fates = List.of(INUSE_SPACE, REACHABLE_SPACE, RECENT_SPACE, SURVIVED_SPACE);
    Check.equal(
        fates.stream().collect(Collectors.toMap(t -> t, t -> List.of(types).contains(t) ? all : 0)),
        fates.stream().collect(Collectors.toMap(t -> t, rows::sum)),
        "arrays of " + size + " bytes");
  }

  private static long heapUsed() {
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Case
  static void objectsAreRecentUntilACollectionAndReachableAfterAWholeOne() {
    try (Recording recording = record(() -> first = Allocate.arrays(COUNT, SMALL))) {
      checkCountedAs(recording.peek(), SMALL, RECENT_SPACE);
      if (COLLECTOR.hasGenerations()) {
        COLLECTOR.collectYoung();
        checkCountedAs(recording.peek(), SMALL, INUSE_SPACE, SURVIVED_SPACE);
        Check.equal(0, recording.status().number("whole_heap_collections"), "whole collections");
      }
      checkCountedAs(recording.dump(), SMALL, INUSE_SPACE, REACHABLE_SPACE, SURVIVED_SPACE);
      COLLECTOR.collectYoung();
      checkCountedAs(recording.peek(), SMALL, INUSE_SPACE, REACHABLE_SPACE, SURVIVED_SPACE);
      first = null;
      checkCountedAs(recording.dump(), SMALL, SURVIVED_SPACE);
    }
  }

  @Case
  static void garbageSurvivesNoKindOfCollection() {
    for (Runnable collect :
        List.<Runnable>of(
            COLLECTOR::collectYoung, COLLECTOR::collectWhole, COLLECTOR::collectFull)) {
      try (Recording recording = record(() -> Allocate.garbage(COUNT, SMALL))) {
        // Reading the samples must not mark them either.
        checkCountedAs(recording.peek(), SMALL, RECENT_SPACE);
        collect.run();
        checkCountedAs(recording.peek(), SMALL);
      }
    }
    try (Recording recording = record(() -> Allocate.garbage(COUNT, SMALL))) {
      checkCountedAs(recording.dump(), SMALL);
    }
  }

  /** Asks the heap and not the sampler, which could call dead what it keeps alive. */
  @Case
  static void youngCollectionFreesAsMuchAsWithoutSampling() {
    for (int size : new int[] {32 * 1024, 2 * MB}) {
      Runnable work = () -> Allocate.garbage(48 * MB / size, size);
      record(() -> {}).close();
      work.run();
      COLLECTOR.collectYoung();
      long unsampled = heapUsed();
      try (Recording recording = record(work)) {
        COLLECTOR.collectYoung();
        Check.atMost(unsampled + 12 * MB, heapUsed(), "heap used after arrays of " + size);
        Check.equal(48 * MB, Allocate.rows(recording.peek()).sum(ALLOC_SPACE), "sampled bytes");
      }
    }
  }

  @Case
  static void deadOldObjectsStayInUseUntilAWholeHeapCollection() {
    if (!COLLECTOR.hasGenerations()) {
      return;
    }
    try (Recording recording = record(() -> first = Allocate.arrays(COUNT, SMALL))) {
      COLLECTOR.promote(first);
      first = null;
      COLLECTOR.collectYoung();
      checkCountedAs(recording.peek(), SMALL, INUSE_SPACE, REACHABLE_SPACE, SURVIVED_SPACE);
      checkCountedAs(recording.dump(), SMALL, SURVIVED_SPACE);
    }
  }

  /** Young collections pass old samples by, and ZGC's pointers repeat their colour after two. */
  @Case
  static void oldSamplesFollowTheirObjectsAfterAnyNumberOfYoungCollections() {
    if (!COLLECTOR.hasGenerations()) {
      return;
    }
    int count = 4096;
    try (Recording recording = record(() -> first = Allocate.arrays(count, LARGE))) {
      COLLECTOR.promote(first);
      for (int young = 1; young <= 4; young++) {
        for (int i = 0; i < young; i++) {
          Allocate.garbage(COUNT, 16 * LARGE);
          COLLECTOR.collectYoung();
        }
        // The gaps make the collector move the rest.
        Object[] before = first;
        first = IntStream.range(0, before.length / 2).mapToObj(i -> before[2 * i]).toArray();
        Arrays.fill(before, null);
        Rows reachable = Allocate.rows(recording.dump("paths=true")).having(REACHABLE_SPACE);
        Check.equal((long) first.length * LARGE, reachable.sum(REACHABLE_SPACE), "reachable bytes");
        Check.equal(
            Set.of("TestCollections.first -> java.lang.Object[]"),
            reachable.labels("path"),
            "paths");
      }
    }
  }

  /** A dead old node holds the young ones after it, as far as a young collection can tell. */
  @Case
  static void dumpDoesNotCountWhatOnlyDeadOldObjectsHold() {
    Runnable work =
        () -> {
          first = new Object[1];
          COLLECTOR.promote(new Object[] {first});
          first[0] = Allocate.arrays(COUNT, SMALL);
          first = null;
        };
    try (Recording recording = record(work)) {
      Check.equal(0, Allocate.rows(recording.dump()).sum(REACHABLE_SPACE), "reachable bytes");
    }
  }

  @Case
  static void survivorThatDiesYoungLeavesOnlySurvivedSpace() {
    try (Recording recording = record(() -> first = Allocate.arrays(COUNT, SMALL))) {
      COLLECTOR.collectYoung();
      boolean promoted =
          WHITE_BOX.isObjectInOldGen(first)
              || Arrays.stream(first).anyMatch(WHITE_BOX::isObjectInOldGen);
      first = null;
      if (promoted) {
        COLLECTOR.collectWhole();
      } else {
        COLLECTOR.collectYoung();
      }
      checkCountedAs(recording.peek(), SMALL, SURVIVED_SPACE);
    }
  }

  @Case
  static void eachCollectionCountsOnce() {
    try (Recording recording = record(() -> {})) {
      COLLECTOR.collectWhole();
      COLLECTOR.collectFull();
      Fields status = recording.status();
      Check.equal(2, status.number("whole_heap_collections"), "whole-heap collections");
      Check.equal(2, status.number("collections"), "collections");
      Fields comments = recording.dump().comments();
      Check.equal(COLLECTOR.nameInProfile, comments.text("collector"), "collector");
      Check.equal("done", comments.text("collection"), "collection");
      Check.atLeast(3, comments.number("whole_heap_collections"), "whole-heap collections");
      COLLECTOR.collectYoung();
      long young = recording.status().number("collections") - comments.number("collections");
      Check.equal(1, young, "young collections");
    }
  }

  @Case
  static void dumpCollectsConcurrentlyWhereTheCollectorCan() {
    if (COLLECTOR == Collector.G1) {
      try (Recording recording = record(() -> {})) {
        long full = Collector.count("G1 Old Generation");
        int cycles = WHITE_BOX.g1CompletedConcurrentMarkCycles();
        recording.dump();
        Check.equal(full, Collector.count("G1 Old Generation"), "full collections");
        // G1 lets the caller go before it counts the cycle.
        Check.eventually(() -> WHITE_BOX.g1CompletedConcurrentMarkCycles() > cycles, "a cycle");
      }
    }
  }

  @Case
  static void commandToCollectStaysAFullCollectionDuringADump() {
    if (COLLECTOR != Collector.G1) {
      return;
    }
    try (Recording recording = record(() -> {})) {
      long young = Collector.count("G1 Young Generation");
      long full = Collector.count("G1 Old Generation");
      CompletableFuture<Profile> dump;
      // The dump gets as far as its young pause, and then waits for its cycle.
      WHITE_BOX.concurrentGCAcquireControl();
      try {
        dump = CompletableFuture.supplyAsync(recording::dump);
        Check.eventually(() -> Collector.count("G1 Young Generation") > young, "the dump's pause");
        CompletableFuture<String> command = new CompletableFuture<>();
        Thread.ofPlatform().start(() -> command.complete(Commands.invoke("gcRun", "")));
        Check.eventually(command::isDone, "the end of GC.run");
        Check.equal(full + 1, Collector.count("G1 Old Generation"), "full collections");
      } finally {
        WHITE_BOX.concurrentGCReleaseControl();
      }
      Check.equal("done", dump.join().comments().text("collection"), "the dump's collection");
    }
  }

  @Case
  static void peakIsTheWholeHeapCollectionThatLeftMost() {
    Runnable work =
        () -> {
          first = Allocate.arrays(COUNT, MEDIUM);
          COLLECTOR.collectWhole();
          first = Allocate.arrays(COUNT, LARGE);
          COLLECTOR.collectWhole();
          first = Allocate.arrays(COUNT, SMALL);
          if (COLLECTOR.hasGenerations()) {
            second = Allocate.arrays(COUNT, 4 * LARGE);
            COLLECTOR.collectYoung();
            second = null;
          }
        };
    try (Recording recording = record(work)) {
      Profile profile = recording.dump();
      Check.equal((long) COUNT * LARGE, Allocate.rows(profile, LARGE).sum(PEAK_SPACE), "peak");
      Check.equal((long) COUNT * LARGE, Allocate.rows(profile).sum(PEAK_SPACE), "whole peak");
      Check.equal((long) COUNT * SMALL, Allocate.rows(profile).sum(REACHABLE_SPACE), "reachable");
    }
  }

  @Case
  static void objectsBornDuringMarkingHaveNotSurvivedIt() {
    if (!WHITE_BOX.supportsConcurrentGCBreakpoints()) {
      return;
    }
    Runnable work =
        () -> {
          first = Allocate.arrays(COUNT, SMALL);
          Allocate.garbage(COUNT, LARGE);
          COLLECTOR.duringCycle(
              WHITE_BOX.BEFORE_MARKING_COMPLETED, () -> second = Allocate.arrays(COUNT, MEDIUM));
        };
    try (Recording recording = record(work)) {
      Profile profile = recording.peek();
      checkCountedAs(profile, SMALL, INUSE_SPACE, REACHABLE_SPACE, SURVIVED_SPACE);
      checkCountedAs(profile, MEDIUM, RECENT_SPACE);
      checkCountedAs(profile, LARGE);
    }
  }

  @Case
  static void readingDuringMarkingKeepsNothingAlive() {
    if (!WHITE_BOX.supportsConcurrentGCBreakpoints()) {
      return;
    }
    try (Recording recording = record(() -> first = Allocate.arrays(COUNT, SMALL))) {
      COLLECTOR.collectFull();

      first = null;
      COLLECTOR.duringCycle(
          WHITE_BOX.AFTER_MARKING_STARTED,
          () ->
              checkCountedAs(
                  recording.peek(), SMALL, INUSE_SPACE, REACHABLE_SPACE, SURVIVED_SPACE));
      checkCountedAs(recording.peek(), SMALL, SURVIVED_SPACE);
    }
  }

  @Case
  static void sampledClassUnloadsInTheNextWholeHeapCollection() {
    Generated type = new Generated("gone.Soon", "make");
    try (Recording recording = record(() -> first = new Object[] {type.newInstance()})) {
      WeakReference<Object> loader = new WeakReference<>(first[0].getClass().getClassLoader());
      first = null;
      COLLECTOR.collectWhole();
      Check.that(loader.refersTo(null), "the loader is still alive");
      Check.that(!recording.peek().rows().at("gone.Soon.make").isEmpty(), "the name was lost");
    }
  }

  @Case
  static void ageIsTheTimeSinceAllocation() throws InterruptedException {
    long beforeBirth = System.nanoTime();
    try (Recording recording = record(() -> first = Allocate.arrays(COUNT, SMALL))) {
      long afterBirth = System.nanoTime();
      Thread.sleep(150);
      COLLECTOR.collectYoung();
      long least = (System.nanoTime() - afterBirth) / 1_000_000;
      Rows live = Allocate.rows(recording.dump()).where(Row::isLive);
      long most = (System.nanoTime() - beforeBirth) / 1_000_000;
      Check.equal((long) COUNT * SMALL, live.sum(INUSE_SPACE), "bytes with an age");
      // The sampler's clock may lag, but not behind the start. Ages are cut to milliseconds.
      live.numbers("age").forEach(age -> Check.between(least, most, age, "age"));
    }
  }

  @Case
  static void humongousGarbageCostsG1NoMoreCollections() {
    if (COLLECTOR != Collector.G1) {
      return;
    }
    int rounds = 10;
    Runnable work =
        () -> {
          long before = Collector.count("G1");
          for (int i = 0; i < rounds; i++) {
            Allocate.garbage(20, 2 * MB);
            COLLECTOR.collectYoung();
          }
          Check.equal(rounds, Collector.count("G1") - before, "pauses");
        };
    record(() -> {}).close();
    work.run();
    try (Recording recording = record(work)) {
      Rows rows = Allocate.rows(recording.peek());
      Check.equal(rounds * 40L * MB, rows.sum(ALLOC_SPACE), "bytes allocated");
      Check.equal(0, rows.sum(SURVIVED_SPACE) + rows.sum(RECENT_SPACE), "bytes not freed at once");
    }
  }

  @Case
  static void liveHumongousArraysStayAndDeadOnesGoEvenDuringMarking() {
    if (COLLECTOR != Collector.G1) {
      return;
    }
    try (Recording recording = record(() -> first = Allocate.arrays(10, 2 * MB))) {
      COLLECTOR.duringCycle(
          WHITE_BOX.BEFORE_MARKING_COMPLETED,
          () -> {
            Arrays.fill(first, 0, 4, null);
            COLLECTOR.collectYoung();
            Check.equal(
                12 * MB, Allocate.rows(recording.peek()).sum(INUSE_SPACE), "during marking");
          });
      Check.equal(12 * MB, Allocate.rows(recording.peek()).sum(REACHABLE_SPACE), "after marking");
    }
  }
}
