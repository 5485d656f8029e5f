// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=stacks-and-classes
 * @summary Endless new stacks, classes and threads stay within HeapSamplingMaxMemory
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx400m -XX:NativeMemoryTracking=summary -XX:HeapSamplingMaxMemory=2m
 *      TestMemoryLimit millionsOfStacksAreFolded endlessClassesFit endlessThreadNamesFit
 *      recordingsShareTheLimit largeArrayOutlastsTheThinning
 *      largeObjectsThatStayMakeNoSmallOneGoUncounted
 */

/*
 * @test id=samples-and-rounds
 * @summary Millions of live samples stay within the default limit, and close frees everything
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx400m -XX:NativeMemoryTracking=summary
 *      TestMemoryLimit millionsOfLiveSamplesAreThinned closeGivesBackAllMemory
 *      thinningGoesInSlices
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.PEAK_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.SURVIVED_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Estimate;
import heapsampler.Fields;
import heapsampler.Folder;
import heapsampler.Frame;
import heapsampler.Generated;
import heapsampler.NativeMemory;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.SampleType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

public class TestMemoryLimit {
  private static final int SIZE = 16;
  private static final int LEAK_COUNT = 2000;
  private static final int LEAK_SIZE = 16 * 1024;

  static Object kept;
  static Object leaked;

  public static void main(String[] args) throws Exception {
    Cases.run(TestMemoryLimit.class, args);
  }

  /**
   * Leaves out what measuring allocates {@link #elsewhere}. Those sites recur, and would take a
   * share of the tables' reserve that differs from run to run.
   */
  private static Recording startOnThisThread(String options) {
    elsewhere(() -> {});
    return Recording.start(options + " onlythread=" + Thread.currentThread().threadId());
  }

  private static void elsewhere(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }

  /** Runs the steps, and checks the memory twenty times on the way. */
  private static void checkWithinLimit(int steps, IntConsumer step) {
    for (int i = 1; i <= steps; i++) {
      step.accept(i - 1);
      if (i % (steps / 20) == 0) {
        elsewhere(NativeMemory::checkWithinLimit);
      }
    }
  }

  private static Profile stopAndDumpAtLimit(Recording recording) {
    recording.stop();
    Profile profile = recording.dump();
    Fields status = recording.status();
    System.out.println(status.lines());
    Check.equal("true", status.text("memory_limit_reached"), "the status");
    Check.equal("true", profile.comments().text("memory_limit_reached"), "the profile");

    Check.equal(
        status.number("samples"),
        status.number("live_samples")
            + status.number("collected_samples")
            + status.number("dropped_samples"),
        "live, collected and dropped samples");
    Check.equal(status.number("samples"), profile.rows().sum(ALLOC_OBJECTS), "total at rate 0");
    return profile;
  }

  private static long highestRate(Rows rows) {
    return Collections.max(rows.numbers("rate"));
  }

  private static void lateLeak() {
    Object[] leak = new Object[LEAK_COUNT];
    for (int i = 0; i < LEAK_COUNT; i++) {
      leak[i] = new int[LEAK_SIZE / 4 - 4];
    }
    leaked = leak;
  }

  /** At the limit a new site gets a row of its own only after it has been seen repeatedly. */
  private static void checkNearlyAllAtTheirSite(int count, Rows site) {
    Check.between(count - count / 20, count, site.sum(ALLOC_OBJECTS), "objects at their site");
  }

  private static void checkLateLeakIsLocated(Profile profile) {
    Rows leak = profile.rows().at("TestMemoryLimit.lateLeak").ofClass("int[]");
    checkNearlyAllAtTheirSite(LEAK_COUNT, leak);
    Estimate.ofBytes(leak.sum(ALLOC_OBJECTS), LEAK_SIZE, highestRate(leak))
        .check(leak, REACHABLE_SPACE, "the late leak");
    leaked = null;
  }

  private static Map<List<Frame>, Long> objectsByStack(Profile profile) {
    return profile.rows().list().stream()
        .collect(
            Collectors.groupingBy(Row::stack, Collectors.summingLong(r -> r.value(ALLOC_OBJECTS))));
  }

  @Case
  static void millionsOfStacksAreFolded() {
    int depth = 21;
    int stacks = 1 << depth;
    Folder folder = Folder.create();
    try (Recording recording = startOnThisThread("rate=0 file=" + folder.resolve("%t.pb.gz"))) {
      checkWithinLimit(
          stacks,
          path -> {
            Allocate.garbageAtEndOf(path, depth, SIZE);
            if (path == 100 || path == stacks / 8) {
              elsewhere(() -> Commands.dump("name=test gc=false"));
            }
          });
      lateLeak();
      Profile last = stopAndDumpAtLimit(recording);
      checkNearlyAllAtTheirSite(stacks, Allocate.rows(last));
      Rows folded = Allocate.rows(last).where(row -> row.names().getLast().equals("[folded]"));
      Check.atLeast(stacks / 2, folded.sum(ALLOC_OBJECTS), "arrays under [folded]");
      checkLateLeakIsLocated(last);

      Map<List<Frame>, Long> atEnd = objectsByStack(last);
      Check.equal(2, folder.profileNames().size(), "earlier profiles");
      for (String name : folder.profileNames()) {
        objectsByStack(folder.profile(name))
            .forEach(
                (stack, n) -> Check.atLeast(n, atEnd.getOrDefault(stack, 0L), "alloc_objects"));
      }
    }
  }

  @Case
  static void endlessClassesFit() {
    int classes = 5000;
    String prefix = "generated.Class" + "x".repeat(200);
    try (Recording recording = startOnThisThread("rate=0 depth=4")) {
      checkWithinLimit(classes, i -> new Generated(prefix + i, "make" + i).newInstance());
      lateLeak();
      Profile profile = stopAndDumpAtLimit(recording);
      Rows instances =
          profile.rows().where(row -> row.label("class").matches("generated\\..*|\\[other]"));
      Check.atLeast(classes, instances.sum(ALLOC_OBJECTS), "instances");
      checkLateLeakIsLocated(profile);
    }
  }

  @Case
  static void endlessThreadNamesFit() {
    int names = 100_000;
    try (Recording recording = startOnThisThread("rate=0 threads=true")) {
      checkWithinLimit(
          names,
          i -> {
            Thread.currentThread().setName("request " + i);
            Allocate.garbage(1, SIZE);
          });
      lateLeak();
      Profile profile = stopAndDumpAtLimit(recording);
      checkNearlyAllAtTheirSite(names, Allocate.rows(profile));
      checkLateLeakIsLocated(profile);
    }
  }

  @Case
  static void recordingsShareTheLimit() {
    int count = 200_000;
    Object[] arrays = new Object[count];
    kept = arrays;
    try (Recording greedy = Recording.start("greedy", "rate=0")) {
      checkWithinLimit(count, i -> arrays[i] = Allocate.array(SIZE));
      greedy.stop();
      try (Recording late = Recording.of("rate=1k", TestMemoryLimit::lateLeak)) {
        NativeMemory.checkWithinLimit();
        checkLateLeakIsLocated(late.dump());
      }
      Profile profile = stopAndDumpAtLimit(greedy);
      Estimate.ofObjects(count, SIZE, highestRate(Allocate.rows(profile)))
          .checkRoughly((double) Allocate.rows(profile).sum(INUSE_OBJECTS), "live arrays");
    }
    kept = null;
  }

  @Case
  static void largeArrayOutlastsTheThinning() {
    int large = 16 << 20;
    Runnable work =
        () -> {
          leaked = Allocate.array(large);
          kept = Allocate.arrays(1_000_000, SIZE);
        };
    try (Recording recording = Recording.of("rate=0", work)) {
      Rows rows = Allocate.rows(stopAndDumpAtLimit(recording), large);
      Check.equal(large, rows.sum(REACHABLE_SPACE), "bytes of the large array");
    }
    kept = null;
    leaked = null;
  }

  @Case
  static void millionsOfLiveSamplesAreThinned() {
    int count = 3_000_000;
    Object[] arrays = new Object[count];
    kept = arrays;
    try (Recording recording = Recording.start("rate=0 depth=2")) {
      checkWithinLimit(count, i -> arrays[i] = Allocate.array(SIZE));
      lateLeak();
      Profile profile = stopAndDumpAtLimit(recording);
      Rows rows = Allocate.rows(profile);
      long rate = highestRate(rows);
      Check.equal((long) count * SIZE, rows.sum(ALLOC_SPACE), "alloc_space");
      Check.equal(profile.comments().number("follow_rate"), rate, "rate of the live rows");
      Estimate.ofObjects(count, SIZE, rate).check(rows, INUSE_OBJECTS, "thinned samples");
      for (SampleType type : List.of(REACHABLE_SPACE, SURVIVED_SPACE, PEAK_SPACE)) {
        Estimate.ofBytes(count, SIZE, rate).check(rows, type, "thinned samples");
      }
      checkLateLeakIsLocated(profile);
    }
    kept = null;
  }

  /** A thread that fills its lane thins at most six slices of 4,096, and a lane takes 192. */
  @Case
  static void thinningGoesInSlices() {
    int step = 500;
    Object[] arrays = new Object[1_500_000];
    kept = arrays;
    try (Recording recording = startOnThisThread("rate=0 depth=2");
        ExecutorService reader = Executors.newSingleThreadExecutor()) {
      long dropped = 0;
      for (int i = 0; i < arrays.length; i++) {
        arrays[i] = Allocate.array(SIZE);
        if (i % step == 0) {
          long before = dropped;
          dropped =
              CompletableFuture.supplyAsync(recording::status, reader)
                  .join()
                  .number("dropped_samples");
          Check.atMost(4 * 6 * 4096 + 2 * step, dropped - before, "samples dropped in one step");
        }
      }
      Check.atLeast(100_000, dropped, "samples dropped in all");
    }
    kept = null;
  }

  /** Doubling a rate of 0 frees nothing of these at first, while small objects keep coming. */
  @Case
  static void largeObjectsThatStayMakeNoSmallOneGoUncounted() {
    int large = 20_000;
    int small = 400_000;
    Runnable work =
        () -> {
          leaked = Allocate.arrays(large, 4096);
          kept = Allocate.arrays(small, 256);
        };
    try (Recording recording = Recording.of("rate=0 depth=2", work)) {
      Profile profile = stopAndDumpAtLimit(recording);
      long rate = highestRate(Allocate.rows(profile));
      Estimate.ofBytes(large, 4096, rate)
          .plus(Estimate.ofBytes(small, 256, rate))
          .checkRoughly((double) Allocate.rows(profile).sum(REACHABLE_SPACE), "reachable bytes");
    }
    kept = null;
    leaked = null;
  }

  private static void startDumpAndClose() {
    try (Recording recording = Recording.start("rate=1k depth=8 threads=true")) {
      kept = Allocate.arrays(4, 4096);
      Check.contains(Commands.dump("gc=false file=- name=" + recording.name()), "END HEAP PROFILE");
    }
  }

  @Case
  static void closeGivesBackAllMemory() {
    // The first recording makes what lasts as long as the JVM, such as the sampler's thread.
    startDumpAndClose();
    long atStart = NativeMemory.ofSampler();
    for (int i = 0; i < 10_000; i++) {
      startDumpAndClose();
    }
    System.out.println(atStart + " bytes at the start, now " + NativeMemory.ofSampler());
    Check.eventually(() -> NativeMemory.ofSampler() <= atStart, "memory back at " + atStart);
  }
}
