// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Check;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.test.whitebox.WhiteBox;

/** The collector of this JVM, driven through WhiteBox. */
enum Collector {
  G1("G1", "UseG1GC"),
  PARALLEL("Parallel", "UseParallelGC"),
  SERIAL("Serial", "UseSerialGC"),
  Z("ZGC", "UseZGC"),
  SHENANDOAH("Shenandoah", "UseShenandoahGC"),
  GENERATIONAL_SHENANDOAH("Shenandoah", "UseShenandoahGC");

  static final WhiteBox WHITE_BOX = WhiteBox.getWhiteBox();
  private static final String CONCURRENT = "ExplicitGCInvokesConcurrent";
  private static final String TENURING_AGE = "ShenandoahGenerationalMaxTenuringAge";
  private static final String LEARNING_STEPS = "ShenandoahLearningSteps";
  private static final String SHENANDOAH_CYCLES = "Shenandoah Cycles";

  /** Over ten seconds. */
  private static final int POLLS_PER_STEP = 2000;

  final String nameInProfile;
  private final String flag;

  Collector(String nameInProfile, String flag) {
    this.nameInProfile = nameInProfile;
    this.flag = flag;
  }

  static Collector current() {
    if ("generational".equals(WHITE_BOX.getStringVMFlag("ShenandoahGCMode"))) {
      return GENERATIONAL_SHENANDOAH;
    }
    for (Collector collector : values()) {
      if (WHITE_BOX.getBooleanVMFlag(collector.flag)) {
        return collector;
      }
    }
    throw new AssertionError("unknown collector");
  }

  boolean hasGenerations() {
    return this != SHENANDOAH;
  }

  /** The least that the collector can do: a young collection, if it has generations. */
  void collectYoung() {
    if (this == Z) {
      // WhiteBox only starts the collection.
      awaitCycle("ZGC Minor Cycles", WHITE_BOX::youngGC);
    } else if (this == GENERATIONAL_SHENANDOAH) {
      provokeYoungCycle();
    } else {
      complete(WHITE_BOX::youngGC);
    }
  }

  /** Exactly one {@code System.gc()}, for tests in which nothing else starts a collection. */
  void collectWhole() {
    complete(System::gc);
  }

  void collectFull() {
    complete(WHITE_BOX::fullGC);
  }

  /** Runs one concurrent cycle, which waits at the breakpoint for the work. */
  void duringCycle(String breakpoint, Runnable work) {
    complete(
        () -> {
          WHITE_BOX.concurrentGCAcquireControl();
          try {
            WHITE_BOX.concurrentGCRunTo(breakpoint);
            work.run();
            WHITE_BOX.concurrentGCRunToIdle();
          } finally {
            WHITE_BOX.concurrentGCReleaseControl();
          }
        });
  }

  /** Shenandoah can let the caller go while the cycle that it asked for is still running. */
  private void complete(Runnable request) {
    if (this == SHENANDOAH || this == GENERATIONAL_SHENANDOAH) {
      awaitCycle(SHENANDOAH_CYCLES, request);
    } else {
      request.run();
    }
  }

  private static void awaitCycle(String beanName, Runnable request) {
    long before = count(beanName);
    request.run();
    Check.eventually(() -> count(beanName) > before, "one of the " + beanName);
  }

  /**
   * Here every requested collection is global. But the heuristic starts a young cycle for each
   * learning step that it lacks, and the test's flags leave it no other reason. On rare occasions
   * it answers one trigger twice, and is then a step ahead.
   */
  private static void provokeYoungCycle() {
    long before = count(SHENANDOAH_CYCLES);
    AtomicInteger polls = new AtomicInteger();
    Check.eventually(
        () -> {
          if (polls.getAndIncrement() % POLLS_PER_STEP == 0) {
            WHITE_BOX.setUintxVMFlag(LEARNING_STEPS, WHITE_BOX.getUintxVMFlag(LEARNING_STEPS) + 1);
          }
          return count(SHENANDOAH_CYCLES) > before;
        },
        "a young cycle");
  }

  /**
   * Collects until the objects are old. Shenandoah's full pause promotes an object that is old
   * enough and has an empty region below it. With the test's flags, its young cycles see to both.
   */
  void promote(Object[] objects) {
    boolean usual = WHITE_BOX.getBooleanVMFlag(CONCURRENT);
    WHITE_BOX.setBooleanVMFlag(CONCURRENT, false);
    long age = this == GENERATIONAL_SHENANDOAH ? WHITE_BOX.getUintxVMFlag(TENURING_AGE) : 0;
    Check.eventually(
        () -> {
          for (int i = 0; i <= age; i++) {
            collectYoung();
          }
          collectFull();
          return Arrays.stream(objects).allMatch(WHITE_BOX::isObjectInOldGen);
        },
        "promotion");
    WHITE_BOX.setBooleanVMFlag(CONCURRENT, usual);
  }

  static long count(String beanName) {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(bean -> bean.getName().startsWith(beanName))
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
