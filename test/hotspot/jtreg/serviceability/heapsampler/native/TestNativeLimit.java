// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary A native recording stays within HeapSamplingMaxMemory, and its estimates stay unbiased
 * @requires os.family == "linux"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -XX:NativeMemoryTracking=summary
 *      -XX:HeapSamplingMaxMemory=8m -XX:TieredStopAtLevel=1 TestNativeLimit
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.offheap.Blocks.EVERYTHING;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Fields;
import heapsampler.NativeMemory;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jvmti.Threads;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Hazards;
import heapsampler.offheap.Library;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public class TestNativeLimit {
  private static final String SHALLOW = EVERYTHING + " depth=4";
  private static final int STEPS = 10;
  private static final int PER_STEP = 24_000;
  private static final int COUNT = STEPS * PER_STEP;
  private static final int SMALL = 80;

  private static final Library LIBRARY = Library.byJni(Binding.EAGER.copy());

  static Object kept;

  public static void main(String[] args) throws Exception {
    Cases.run(TestNativeLimit.class, args);
  }

  private static <T> List<T> repeatWithinLimit(Supplier<T> step) {
    List<T> results = new ArrayList<>();
    for (int i = 0; i < STEPS; i++) {
      results.add(step.get());
      NativeMemory.checkWithinLimit();
    }
    return results;
  }

  private static long highestRate(Rows rows) {
    return Collections.max(rows.numbers("rate"));
  }

  /** Returns the small blocks' rows. */
  private static Rows checkThinned(Recording recording, String source) {
    Profile profile = recording.dump();
    Fields comments = profile.comments();
    Check.equal("true", comments.text("memory_limit_reached"), "memory_limit_reached");
    Check.equal(
        comments.number("samples"),
        Stream.of("live", "freed", "dropped").mapToLong(k -> comments.number(k + "_samples")).sum(),
        "live, freed and dropped samples");
    Rows rows = profile.rows().from(source).ofSize(SMALL);
    Check.equal(2L * COUNT * SMALL, rows.sum(ALLOC_SPACE), "bytes allocated");
    Check.atLeast(1, highestRate(rows), "rate of the live rows");
    return rows;
  }

  private static void checkUnbiased(Rows rows) {
    Estimate.ofObjects(COUNT, SMALL, highestRate(rows)).check(rows, INUSE_OBJECTS, "thinned");
    Estimate.ofBytes(COUNT, SMALL, highestRate(rows)).check(rows, INUSE_SPACE, "thinned");
  }

  @Case
  static void thinningIsUnbiasedAndSparesALargeBlock() {
    int large = 16 << 20;
    try (Recording recording = Recording.start(SHALLOW);
        Blocks _ = Blocks.keep(LIBRARY.malloc(), 1, large)) {
      List<Blocks> small = repeatWithinLimit(() -> Blocks.keep(LIBRARY.malloc(), PER_STEP, SMALL));
      checkUnbiased(checkThinned(recording, LIBRARY.source()));
      small.forEach(Blocks::close);
      Check.equal(large, recording.dump().rows().from(LIBRARY.source()).sum(INUSE_SPACE), "bytes");
    }
  }

  @Case
  static void threadsThatAreNotAttachedThinToo() {
    try (Recording recording = Recording.start(SHALLOW)) {
      List<long[]> arrays =
          repeatWithinLimit(
              () -> {
                long[] blocks = new long[PER_STEP];
                Hazards.fillUnattached(blocks, SMALL, 4);
                return blocks;
              });
      checkUnbiased(checkThinned(recording, Hazards.SOURCE));
      arrays.forEach(Hazards::freeUnattached);
      Check.equal(0, recording.dump().rows().from(Hazards.SOURCE).sum(INUSE_SPACE), "in use");
    }
  }

  @Case
  static void heapAndNativeRecordingsShareTheLimit() {
    List<Object> arrays = new ArrayList<>();
    kept = arrays;
    try (Recording heap = Recording.start("heap", "rate=0 depth=2");
        Recording recording = Recording.start(SHALLOW)) {
      List<Blocks> blocks =
          repeatWithinLimit(
              () -> {
                arrays.add(Allocate.arrays(PER_STEP, SMALL));
                return Blocks.keep(LIBRARY.malloc(), PER_STEP, SMALL);
              });
      heap.stop();
      checkUnbiased(checkThinned(recording, LIBRARY.source()));
      Rows objects = Allocate.rows(heap.dump(), SMALL);
      Estimate.ofObjects(COUNT, SMALL, highestRate(objects))
          .checkRoughly((double) objects.sum(INUSE_OBJECTS), "live arrays");
      blocks.forEach(Blocks::close);
    }
    kept = null;
  }

  @Case
  static void closesWhileThreadsAreThinning() {
    AtomicLongArray shelf = new AtomicLongArray(COUNT);
    Runnable replace =
        () -> {
          long block = LIBRARY.malloc().allocate(SMALL);
          LIBRARY.malloc().free(shelf.getAndSet(ThreadLocalRandom.current().nextInt(COUNT), block));
        };
    Threads.amid(
        List.of(replace, replace, replace),
        () -> {
          try (Recording recording = Recording.start(SHALLOW)) {
            Check.eventually(() -> recording.status().number("follow_rate") > 0, "thinning");
            NativeMemory.checkWithinLimit();
          }
        });
  }

  private static void allocateAtEndOf(int path, int depth) {
    if (depth == 0) {
      LIBRARY.malloc().free(LIBRARY.malloc().allocate(SMALL));
    } else if (path % 2 == 0) {
      allocateAtEndOf(path / 2, depth - 1);
    } else {
      allocateAtEndOf(path >> 1, depth - 1);
    }
  }

  @Case
  static void endlessStacksAreFolded() {
    int perStep = 10_000;
    AtomicInteger paths = new AtomicInteger();
    try (Recording recording = Recording.start(EVERYTHING)) {
      repeatWithinLimit(
          () -> {
            IntStream.range(0, perStep).forEach(_ -> allocateAtEndOf(paths.getAndIncrement(), 18));
            return 0;
          });
      recording.stop();
      Fields status = recording.status();
      Check.equal("true", status.text("memory_limit_reached"), "memory_limit_reached");
      Rows rows = recording.dump().rows();
      Check.equal(status.number("samples"), rows.sum(ALLOC_OBJECTS), "blocks");
      Check.atLeast(1, rows.from(LIBRARY.source()).under("[folded]").sum(ALLOC_OBJECTS), "folded");
    }
  }
}
