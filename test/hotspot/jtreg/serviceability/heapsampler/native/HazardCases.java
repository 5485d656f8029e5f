// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.offheap.Blocks.EVERYTHING;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Heap;
import heapsampler.Loader;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jvmti.Threads;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Hazards;
import heapsampler.offheap.Library;
import heapsampler.offheap.UnsafeMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Where the sampler meets a collector's pauses. These cases are short, and run in many JVMs. */
public final class HazardCases {

  private static final int COUNT = 100;

  private HazardCases() {}

  /** Runs the work while the collector runs again and again. */
  private static void amidCollections(List<Runnable> others, Runnable work) {
    List<Runnable> steps = new ArrayList<>(others);
    steps.add(
        () -> {
          System.gc();
          LockSupport.parkNanos(5_000_000);
        });
    Threads.amid(steps, work);
  }

  /** Checks that the blocks of so many rounds count, and all have their whole Java stack. */
  static void checkFills(
      int rounds, String method, Consumer<long[]> fill, Consumer<Runnable> amid) {
    List<long[]> arrays = Stream.generate(() -> new long[COUNT]).limit(rounds).toList();
    try (Recording recording = Recording.start(EVERYTHING)) {
      amid.accept(() -> arrays.forEach(fill));
      Rows rows = recording.dump().rows().from(Hazards.SOURCE).ofSize(SIZE);
      Blocks.checkExact(rows, 2L * rounds * COUNT, (long) rounds * COUNT, SIZE, method);
      Rows located = rows.at("Hazards." + method).under("forEach");
      Check.equal(rows.list(), located.list(), "rows with their stack");
      arrays.forEach(Hazards::freeUnattached);
      Check.equal(0, recording.dump().rows().from(Hazards.SOURCE).sum(INUSE_SPACE), "bytes in use");
    }
  }

  @Case
  static void criticalSectionAmidCollections() {
    checkFills(
        200,
        "fillInCriticalSection",
        blocks -> Hazards.fillInCriticalSection(blocks, SIZE),
        work -> amidCollections(List.of(), work));
  }

  @Case
  static void coroutineAmidCollections() {
    checkFills(
        50,
        "fillOnOwnStack",
        blocks -> Hazards.fillOnOwnStack(blocks, SIZE),
        work -> amidCollections(List.of(), work));
  }

  @Case
  static void allocationInAPauseIsNotHeldUp() {
    if (!Heap.COLLECTS) {
      return;
    }
    for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      checkFills(
          1,
          "fillInNextPause",
          blocks -> Check.that(Hazards.fillInNextPause(blocks, SIZE), "malloc waited"),
          work -> amidCollections(List.of(), () -> Threads.run(builder, 1, work)));
    }
  }

  /**
   * The pause waits for the downcall and that for the lock, so malloc must not wait for a pause.
   */
  @Case
  static void allocationUnderALockThatACriticalDowncallWants() {
    Runnable taker = Hazards.lockTaker();
    Runnable often =
        () -> {
          taker.run();
          LockSupport.parkNanos(100_000);
        };
    checkFills(
        5,
        "fillUnderWantedLock",
        blocks -> Hazards.fillUnderWantedLock(blocks, SIZE),
        work -> amidCollections(List.of(often), work));
  }

  @Case
  static void everyWayOfALibrary() {
    Library early = Library.byJni(Binding.LAZY.copy());
    try (Recording recording = Recording.start(EveryWay.OPTIONS);
        Blocks _ = Blocks.keep(UnsafeMemory.ALLOCATOR, COUNT, SIZE)) {
      EveryWay.checkFailures(recording, early);
      // A bad_alloc has passed through the sampler's frames by now.
      EveryWay.check(recording, early);
      EveryWay.check(recording, Library.byJni(Binding.EAGER.copy()));
      Rows unsafe = Blocks.rows(recording.dump(), SIZE).from(UnsafeMemory.SOURCE);
      Blocks.checkExact(unsafe, 2 * COUNT, COUNT, SIZE, "Unsafe");
    }
  }

  private static void defineAndDrop() {
    Loader.copyOf(HazardCases.class);
  }

  private static Rows metadata(Recording recording) {
    return recording.dump().rows().from("metaspace").at("defineClass1").under("defineAndDrop");
  }

  @Case
  static void metadataGoesWithItsClass() {
    defineAndDrop(); // loads what defining needs
    try (Recording recording = Recording.of(EVERYTHING, HazardCases::defineAndDrop)) {
      Check.atLeast(2000, metadata(recording).sum(ALLOC_SPACE), "bytes");
      if (Heap.COLLECTS) {
        Heap.collect();
        Check.eventually(() -> metadata(recording).sum(INUSE_SPACE) == 0, "unloading");
      }
    }
  }

  public static void main(String[] args) throws IllegalAccessException {
    Cases.run(HazardCases.class, args);
  }
}
