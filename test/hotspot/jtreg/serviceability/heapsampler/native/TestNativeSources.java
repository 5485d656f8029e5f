// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Unsafe and class metadata have their true totals, and a native profile its true labels
 * @requires os.family == "linux" & vm.gc != "Epsilon"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED TestNativeSources
 */

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.offheap.Blocks.EVERYTHING;
import static heapsampler.offheap.Blocks.IMPOSSIBLE;
import static heapsampler.offheap.Blocks.SIZE;
import static java.lang.constant.ConstantDescs.MTD_void;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Fields;
import heapsampler.Heap;
import heapsampler.Loader;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jvmti.Threads;
import heapsampler.offheap.Allocator;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.JniFunctions;
import heapsampler.offheap.Library;
import heapsampler.offheap.UnsafeMemory;
import heapsampler.offheap.Way;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

public class TestNativeSources {
  private static final Allocator UNSAFE = UnsafeMemory.ALLOCATOR;
  private static final Library LIBRARY = Library.byJni(Binding.EAGER.copy());

  /** What {@link #defineClasses} has the JVM keep of a class, besides its code. */
  private static final int CLASS_OVERHEAD = 2048;

  private static List<String> walked = List.of();

  static Object kept;

  public static void main(String[] args) throws Exception {
    Cases.run(TestNativeSources.class, args);
  }

  private static Rows unsafeRows(Recording recording, String method) {
    return recording.dump().rows().from(UnsafeMemory.SOURCE).under(method);
  }

  @Case
  static void unsafeCountsExactly() {
    try (Recording recording = Recording.start(EVERYTHING);
        Blocks _ = Blocks.keep(UNSAFE, 100, SIZE)) {
      Rows rows = Blocks.rows(recording.dump(), SIZE);
      Blocks.checkExact(rows.at("jdk.internal.misc.Unsafe.allocateMemory0"), 200, 100, SIZE, "all");
      Check.equal(Set.of(UnsafeMemory.SOURCE), rows.labels("source"), "sources");
    }
  }

  private static void checkFails(Runnable allocation) {
    try {
      allocation.run();
    } catch (OutOfMemoryError expected) {
      return;
    }
    throw new AssertionError("the memory sufficed");
  }

  @Case
  static void unsafeReallocates() {
    long block = UNSAFE.allocate(8);
    try (Recording recording = Recording.start(EVERYTHING)) {
      for (long size : new long[] {1000, 1000, 50_000, 16}) {
        block = UnsafeMemory.reallocate(block, size);
        Check.equal(size, unsafeRows(recording, "unsafeReallocates").sum(INUSE_SPACE), "in use");
      }
      long last = block;
      checkFails(() -> UnsafeMemory.reallocate(last, IMPOSSIBLE));
      checkFails(() -> UNSAFE.allocate(IMPOSSIBLE));
      Rows rows = unsafeRows(recording, "unsafeReallocates");
      Check.equal(52_016, rows.sum(ALLOC_SPACE), "bytes allocated");
      Check.equal(16, rows.sum(INUSE_SPACE), "bytes in use after the failures");
      UnsafeMemory.reallocate(block, 0);
      Check.equal(0, unsafeRows(recording, "unsafeReallocates").sum(INUSE_SPACE), "at the end");
    }
  }

  @Case
  static void directBuffersStayUntilTheirCleanerRuns() {
    String method = "ByteBuffer.allocateDirect";
    try (Recording recording = Recording.start(EVERYTHING)) {
      List<ByteBuffer> buffers = new ArrayList<>();
      kept = buffers;
      for (int i = 0; i < 100; i++) {
        buffers.add(ByteBuffer.allocateDirect(SIZE));
      }
      Blocks.checkExact(unsafeRows(recording, method), 100, 100, SIZE, "buffers");
      buffers.subList(0, 70).clear();
      Heap.collect();
      Check.eventually(() -> unsafeRows(recording, method).sum(INUSE_OBJECTS) <= 30, "cleaning");
      Blocks.checkExact(unsafeRows(recording, method), 100, 30, SIZE, "buffers");
    }
  }

  private static void fill(Arena arena, int count, long size) {
    for (int i = 0; i < count; i++) {
      arena.allocate(size);
    }
  }

  @Case
  static void arenasCountUntilTheyClose() {
    try (Recording recording = Recording.start(EVERYTHING);
        Arena open = Arena.ofConfined()) {
      fill(open, 10, SIZE);
      fill(Arena.global(), 1, SIZE);
      try (Arena shared = Arena.ofShared()) {
        fill(shared, 100, SIZE);
        Blocks.checkExact(unsafeRows(recording, "fill"), 111, 111, SIZE, "open arenas");
      }
      Blocks.checkExact(unsafeRows(recording, "fill"), 111, 11, SIZE, "arenas");
    }
  }

  @Case
  static void recordingsAtTwoRatesAreEachUnbiased() {
    int count = 120_000;
    int size = 200;
    try (Recording fine = Recording.start("fine", "event=native rate=300");
        Recording coarse = Recording.start("coarse", "event=native rate=1k");
        Recording exact = Recording.start("exact", EVERYTHING);
        Arena arena = Arena.ofConfined()) {
      fill(arena, count, size);
      try (Arena closed = Arena.ofConfined()) {
        fill(closed, count, size);
      }
      Blocks.checkExact(unsafeRows(exact, "fill"), 2L * count, count, size, "exact");
      Blocks.checkEstimates(unsafeRows(fine, "fill"), 2L * count, count, size, 300, "fine");
      Blocks.checkEstimates(unsafeRows(coarse, "fill"), 2L * count, count, size, 1024, "coarse");
    }
  }

  @Case
  static void recordingKnowsOnlyItsOwnTime() {
    Blocks older = Blocks.keep(LIBRARY.malloc(), 10, SIZE);
    Recording first = Recording.start("first", EVERYTHING);
    Blocks early = Blocks.keep(LIBRARY.malloc(), 20, SIZE);
    try (Recording second = Recording.start("second", EVERYTHING)) {
      Blocks late = Blocks.keep(LIBRARY.malloc(), 30, SIZE);
      older.close();
      Blocks.checkExact(Blocks.rows(first.dump(), SIZE), 100, 50, SIZE, "the first");
      first.close();
      early.close();
      Blocks.checkExact(Blocks.rows(second.dump(), SIZE), 60, 30, SIZE, "the second");
      late.close();
      Blocks.checkExact(Blocks.rows(second.dump(), SIZE), 60, 0, SIZE, "the second, alone");
    }
  }

  @Case
  static void stoppedRecordingStillFollowsFrees() {
    for (Allocator allocator : List.of(UNSAFE, LIBRARY.malloc())) {
      try (Recording recording = Recording.start(EVERYTHING)) {
        Blocks blocks = Blocks.keep(allocator, 10, SIZE);
        recording.stop();
        try (Blocks _ = Blocks.keep(allocator, 10, SIZE)) {
          Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 20, 10, SIZE, "kept blocks");
          blocks.close();
          Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 20, 0, SIZE, "freed blocks");
        }
      }
    }
  }

  private static byte[] classWithCode(int length) {
    return ClassFile.of()
        .build(
            ClassDesc.of("Padded"),
            type ->
                type.withMethodBody(
                    "run",
                    MTD_void,
                    ClassFile.ACC_STATIC,
                    code -> {
                      IntStream.range(0, length).forEach(_ -> code.nop());
                      code.return_();
                    }));
  }

  private static List<Class<?>> defineClasses(int count, Supplier<Class<?>> definition) {
    List<Class<?>> classes = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      classes.add(definition.get());
    }
    return classes;
  }

  private static Class<?> defineHidden(byte[] bytes) {
    try {
      return MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass();
    } catch (IllegalAccessException e) {
      throw new LinkageError("not defined", e);
    }
  }

  private static Rows metadata(Recording recording, String definer) {
    return recording.dump().rows().from("metaspace").under("defineClasses").at(definer);
  }

  private static void checkMetadata(Function<byte[], Class<?>> definition, String definer) {
    int count = 40;
    int length = 60_000;
    byte[] bytes = classWithCode(length);
    Supplier<Class<?>> next = () -> definition.apply(bytes);
    defineClasses(1, next); // loads what defining needs
    try (Recording recording = Recording.start(EVERYTHING)) {
      List<Class<?>> classes = defineClasses(count, next);
      kept = classes;
      Rows rows = metadata(recording, definer);
      long total = rows.sum(INUSE_SPACE);
      Check.between(
          (long) count * length, (long) count * (length + CLASS_OVERHEAD), total, "bytes in use");
      classes.subList(0, count / 4 * 3).clear();
      Heap.collect();
      Check.eventually(
          () -> metadata(recording, definer).sum(INUSE_SPACE) <= total / 4, "unloading");
      Rows after = metadata(recording, definer);
      Check.equal(total / 4, after.sum(INUSE_SPACE), "bytes of the classes that stay");
      Check.equal(rows.sum(ALLOC_SPACE), after.sum(ALLOC_SPACE), "bytes allocated");
    }
  }

  @Case
  static void metadataCountsUntilItsLoaderIsUnloaded() {
    checkMetadata(Loader::define, "java.lang.ClassLoader.defineClass1");
  }

  @Case
  static void metadataOfHiddenClassesCountsToo() {
    checkMetadata(TestNativeSources::defineHidden, "java.lang.ClassLoader.defineClass0");
  }

  /** Of a block of s bytes, the variance is at most s * rate and the term at most s + rate. */
  @Case
  static void metadataEstimatesAreUnbiased() {
    int rate = 256;
    int length = 500;
    byte[] bytes = classWithCode(length);
    try (Recording exact = Recording.start("exact", EVERYTHING);
        Recording sampled = Recording.start("sampled", "event=native rate=" + rate)) {
      List<Class<?>> classes = defineClasses(5000, () -> Loader.define(bytes));
      kept = classes;
      Rows truth = metadata(exact, "defineClass1");
      Rows rows = metadata(sampled, "defineClass1");
      for (SampleType type : List.of(ALLOC_SPACE, INUSE_SPACE)) {
        double total = (double) truth.sum(type);
        new Estimate(total, total * rate, length + CLASS_OVERHEAD + rate)
            .check(rows, type, "metadata");
      }
    }
  }

  private static long walkFromCaller() {
    walked =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .skip(1)
                        .map(
                            f ->
                                f.getClassName()
                                    + "."
                                    + f.getMethodName()
                                    + ":"
                                    + f.getLineNumber())
                        .toList());
    return SIZE;
  }

  private static void allocateAndWalk() {
    LIBRARY.malloc().free(LIBRARY.functions().allocate(Way.TAIL_CALL.index(), walkFromCaller()));
  }

  @Case
  static void stackAndThreadAreThoseOfTheCaller() {
    for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      AtomicLong id = new AtomicLong();
      try (Recording recording = Recording.start(EVERYTHING + " threads=true")) {
        Threads.run(
            builder.name("wörker"),
            1,
            () -> {
              id.set(Thread.currentThread().threadId());
              // A virtual thread's outer frames are now on the heap.
              LockSupport.parkNanos(1000);
              allocateAndWalk();
            });
        Row row = recording.dump().rows().from(LIBRARY.source()).only();
        Check.equal("wörker", row.label("thread"), "thread");
        Check.equal(id.get(), row.number("thread_id"), "thread_id");
        Check.equal(JniFunctions.class.getName() + ".allocate", row.names().getFirst(), "top");
        List<String> places = row.stack().stream().map(f -> f.name() + ":" + f.line()).toList();
        Check.equal(walked.subList(0, 2), places.subList(1, 3), "callers");
        Check.equal(walked, places.stream().filter(walked::contains).toList(), "stack");
      }
    }
  }

  @Case
  static void virtualThreadsCountExactly() {
    try (Recording recording = Recording.start(EVERYTHING)) {
      Threads.virtual(
          1000,
          () -> {
            try (Blocks _ = Blocks.keep(UNSAFE, 1, SIZE);
                Blocks _ = Blocks.keep(LIBRARY.malloc(), 1, SIZE)) {
              LockSupport.parkNanos(1000);
            }
          });
      Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 4000, 0, SIZE, "blocks");
    }
  }

  private static long millisSince(long nanos) {
    return (System.nanoTime() - nanos) / 1_000_000;
  }

  @Case
  static void ageIsTheTimeSinceTheAllocation() {
    int precision = 20;
    try (Recording recording = Recording.start(EVERYTHING)) {
      long[] before = new long[2];
      long[] after = new long[2];
      for (int i = 0; i < 2; i++) {
        long start = System.nanoTime();
        Check.eventually(() -> millisSince(start) > 5L * precision, "a later time");
        before[i] = System.nanoTime();
        LIBRARY.malloc().allocate((long) SIZE << (4 * i));
        after[i] = System.nanoTime();
      }
      long[] least = Arrays.stream(after).map(TestNativeSources::millisSince).toArray();
      Rows live = recording.dump().rows().from(LIBRARY.source()).where(Row::isLive);
      for (int i = 0; i < 2; i++) {
        long age = live.ofSize((long) SIZE << (4 * i)).only().number("age");
        Check.between(least[i] - precision, millisSince(before[i]) + precision, age, "age");
      }
    }
  }

  @Case
  static void rowsAndCommentsAreAsDocumented() {
    try (Recording recording = Recording.start("event=native rate=2 depth=1");
        Blocks _ = Blocks.keep(LIBRARY.malloc(), 3, SIZE)) {
      Heap.collect();
      recording.stop();
      Profile profile = recording.dump();
      Rows rows = profile.rows().from(LIBRARY.source());
      Row history = rows.where(row -> !row.isLive()).only();
      Check.equal(Set.of("source"), history.labels().keySet(), "labels");
      Check.equal(Set.of("bytes", "rate"), history.quantities().keySet(), "numeric labels");
      Check.equal("[truncated]", history.names().get(1), "root");
      Check.equal(0, history.value(INUSE_SPACE), "inuse_space of the history");
      Check.equal(0, rows.where(Row::isLive).sum(ALLOC_SPACE), "alloc_space of the live rows");
      Check.equal(Set.of(2L), rows.numbers("rate"), "rates");
      Check.equal(2, profile.period(), "period");

      Fields comments = profile.comments();
      Check.equal("false", comments.text("memory_limit_reached"), "memory_limit_reached");
      Check.atLeast(3, comments.number("live_samples"), "live_samples");
      Check.atLeast(3, comments.number("freed_samples"), "freed_samples");
      Check.equal(
          comments.number("samples"),
          comments.number("live_samples") + comments.number("freed_samples"),
          "live and freed samples");
      Check.atLeast(1, comments.number("collections"), "collections");
      Check.between(
          0,
          profile.durationNanos() / 1_000_000 + 20,
          comments.number("last_whole_heap_collection_millis"),
          "time of the last collection");
      for (String key : List.of("resident_size", "heap_resident", "code_cache")) {
        Check.atLeast(100_000, comments.number(key), key);
        Check.atLeast(100_000, comments.number(key + "_at_start"), key + "_at_start");
      }
    }
  }
}
