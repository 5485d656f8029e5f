// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.SampleType.INUSE_SPACE;

import heapsampler.Check;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trail;
import heapsampler.offheap.Allocator;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Downcalls;
import heapsampler.offheap.Hazards;
import heapsampler.offheap.Library;
import heapsampler.offheap.UnsafeMemory;
import heapsampler.offheap.Way;
import java.lang.foreign.Linker;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.zip.Deflater;

/** What the program does outside the heap in the soak, and what its profiles must show. */
final class SoakNative {
  private static final Library BY_JNI = Library.byJni(Binding.LAZY.copy());
  private static final Library CRITICAL =
      Library.byFfm(Binding.EAGER.copy(), Linker.Option.critical(false));
  private static final Path RELOADED = Binding.EAGER.copy();
  private static final Allocator HANDLES = Downcalls.libc();

  /** Only {@link #leaveNoFalseLeak} allocates from it. */
  private static final Library WATCHED = Library.byJni(Binding.EAGER.copy());

  /** Any thread frees these, much later. */
  private static final AtomicLongArray KEPT = new AtomicLongArray(50_000);

  static final Map<String, Consumer<Random>> WORK =
      Map.ofEntries(
          Map.entry("every way", random -> churn(BY_JNI.allocator(Way.any(random)), random)),
          Map.entry(
              "critical downcall", random -> churn(CRITICAL.allocator(Way.any(random)), random)),
          Map.entry("malloc handle", random -> churn(HANDLES, random)),
          Map.entry("unsafe", random -> churn(UnsafeMemory.ALLOCATOR, random)),
          Map.entry(
              "direct buffer", random -> ByteBuffer.allocateDirect(size(random)).put(0, (byte) 1)),
          Map.entry("deflater", random -> new Deflater().close()),
          Map.entry("keep blocks", SoakNative::keep),
          Map.entry(
              "blocks on virtual threads",
              random -> Threads.virtual(20, () -> churnOnTrail(random))),
          Map.entry("blocks on a trail", SoakNative::churnOnTrail),
          Map.entry("unattached", random -> fill(b -> Hazards.fillUnattached(b, size(random), 2))),
          Map.entry(
              "critical section",
              random -> fill(b -> Hazards.fillInCriticalSection(b, size(random)))),
          Map.entry("own stack", random -> fill(b -> Hazards.fillOnOwnStack(b, size(random)))),
          Map.entry("reload", SoakNative::reload));

  private SoakNative() {}

  private static int size(Random random) {
    return Way.ALIGNMENT * random.nextInt(1, 64);
  }

  private static void churn(Allocator allocator, Random random) {
    Blocks.keep(allocator, random.nextInt(200), size(random)).close();
  }

  private static void churnOnTrail(Random random) {
    Allocator allocator = random.nextBoolean() ? BY_JNI.malloc() : UnsafeMemory.ALLOCATOR;
    Trail.walk(random.nextInt(Trail.CODES), () -> churn(allocator, random));
  }

  private static void keep(Random random) {
    for (int i = 0; i < 2000; i++) {
      int index = random.nextInt(KEPT.length());
      long block = BY_JNI.functions().resize(KEPT.getAndSet(index, 0), size(random));
      BY_JNI.malloc().free(KEPT.getAndSet(index, block));
    }
  }

  private static void fill(Consumer<long[]> fill) {
    long[] blocks = new long[500];
    fill.accept(blocks);
    Hazards.freeUnattached(blocks);
  }

  private static void reload(Random random) {
    try (Library library = Library.byDlopen(RELOADED)) {
      churn(library.allocator(Way.any(random)), random);
    }
  }

  /** A stack may be cut or folded, but its innermost frame stays. */
  static void verify(Profile profile) {
    for (Row row : profile.rows().from(BY_JNI.source()).list()) {
      Check.matches(".*JniFunctions\\.(allocate|resize)|\\[.*]", row.names().getFirst());
    }
  }

  /** The memory limit may drop any sample, but no free may be missed. */
  static synchronized void leaveNoFalseLeak(Random random) {
    try (Recording recording = Recording.start("soak-own", "event=native rate=0")) {
      churn(WATCHED.allocator(Way.any(random)), random);
      recording.stop();
      Rows rows = recording.dump().rows().from(WATCHED.source());
      Check.equal(0, rows.sum(INUSE_SPACE), "bytes in use");
    }
  }
}
