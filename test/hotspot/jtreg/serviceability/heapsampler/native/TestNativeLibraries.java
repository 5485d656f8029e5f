// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary What native libraries allocate and free is counted, however they are linked and loaded
 * @requires os.family == "linux"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED TestNativeLibraries
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.offheap.Blocks.EVERYTHING;
import static heapsampler.offheap.Blocks.IMPOSSIBLE;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Folder;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jvmti.Threads;
import heapsampler.offheap.Allocator;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Downcalls;
import heapsampler.offheap.Functions;
import heapsampler.offheap.Hazards;
import heapsampler.offheap.Library;
import heapsampler.offheap.Linking;
import heapsampler.offheap.NativeFunction;
import heapsampler.offheap.Way;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Linker;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;

public class TestNativeLibraries {
  private static final String LIBC = "libc.so.6";
  private static final List<Function<Path, Library>> LOADERS =
      List.of(Library::byJni, Library::byFfm, Library::byDlopen);

  private static final Library LIBRARY = Library.byJni(Binding.LAZY.copy());

  /** These handles are older than every recording. */
  private static final Allocator EARLY_HANDLES = Downcalls.libc();

  public static void main(String[] args) throws Exception {
    Cases.run(TestNativeLibraries.class, args);
  }

  private static Stream<Library> loadInEveryWay() {
    return Stream.of(Binding.values())
        .flatMap(binding -> LOADERS.stream().map(loader -> loader.apply(binding.copy())));
  }

  @Case
  static void librariesLoadedBeforeTheStart() {
    List<Library> libraries = loadInEveryWay().toList();
    // In the second recording, the loader has already bound what the first one left to it.
    for (int round = 0; round < 2; round++) {
      try (Recording recording = Recording.start(EveryWay.OPTIONS)) {
        libraries.forEach(library -> EveryWay.check(recording, library));
      }
      for (Way way : Way.values()) {
        libraries.forEach(library -> Blocks.keep(library.allocator(way), 1, SIZE).close());
      }
    }
  }

  @Case
  static void librariesLoadedAfterTheStart() {
    for (Binding binding : Binding.values()) {
      for (Function<Path, Library> loader : LOADERS) {
        try (Recording recording = Recording.start(EveryWay.OPTIONS)) {
          EveryWay.check(recording, loader.apply(binding.copy()));
        }
      }
    }
  }

  @Case
  static void unrelatedLibraryWithItsOwnFreeHidesNoCall() {
    long unrelated = Linking.open("libHeapSamplerOwnFree.so");
    Check.that(unrelated != 0, "cannot load the library");
    try (Recording recording = Recording.start(EveryWay.OPTIONS)) {
      EveryWay.check(recording, Library.byJni(Binding.LAZY.copy()));
    } finally {
      Linking.close(unrelated);
    }
  }

  @Case
  static void libraryInWhichNothingIsLookedUpIsFoundInTime() {
    long twin = Linking.open(Binding.EAGER.copy().toString());
    long allocate = Linking.symbol(twin, "heapsampler_allocate") - Linking.base(twin);
    Path file = Binding.EAGER.copy();
    try (Recording recording = Recording.start(EVERYTHING)) {
      long function = Linking.base(Linking.open(file.toString())) + allocate;
      Check.eventually(
          () -> {
            LIBRARY.malloc().free(Linking.call(function, Way.MALLOC.index(), SIZE));
            return !recording.dump().rows().from(file.getFileName().toString()).isEmpty();
          },
          "a sample from the library");
    }
  }

  @Case
  static void estimatesAreUnbiased() {
    int count = 60_000;
    int size = 6 * Way.ALIGNMENT;
    int rate = 1024;
    for (Way way :
        List.of(Way.MALLOC, Way.CALLOC, Way.REALLOC, Way.POSIX_MEMALIGN, Way.STRDUP, Way.NEW)) {
      try (Recording recording = Recording.start("event=native rate=" + rate);
          Blocks _ = Blocks.keep(LIBRARY.allocator(way), count, size)) {
        Rows rows = recording.dump().rows().from(LIBRARY.source());
        Blocks.checkEstimates(rows, 2L * count, count, size, rate, way.name());
      }
    }
  }

  @Case
  static void smallBlocksBetweenLargeOnesAreUnbiased() {
    int rounds = 40_000;
    int small = 20;
    int rate = 4096;
    Allocator malloc = LIBRARY.malloc();
    try (Recording recording = Recording.start("event=native rate=" + rate)) {
      for (int i = 0; i < rounds; i++) {
        malloc.free(malloc.allocate(rate));
        for (int j = 0; j < small; j++) {
          malloc.free(malloc.allocate(128));
        }
      }
      Rows rows = recording.dump().rows().from(LIBRARY.source());
      Estimate.ofBytes(rounds, rate, rate).check(rows.ofSize(rate), ALLOC_SPACE, "large");
      Estimate.ofBytes((long) rounds * small, 128, rate)
          .check(rows.ofSize(128), ALLOC_SPACE, "small");
      Check.equal(0, rows.sum(INUSE_SPACE), "bytes in use");
    }
  }

  private static void checkBytes(Recording recording, long allocated, long inUse, String when) {
    Rows rows = recording.dump().rows().from(LIBRARY.source());
    Check.equal(allocated, rows.sum(ALLOC_SPACE), "bytes allocated " + when);
    Check.equal(inUse, rows.sum(INUSE_SPACE), "bytes in use " + when);
  }

  @Case
  static void reallocIsAFreeAndANewAllocation() {
    Functions functions = LIBRARY.functions();
    long block = LIBRARY.malloc().allocate(50);
    try (Recording recording = Recording.start(EVERYTHING)) {
      long allocated = 0;
      // The first block is older than the recording. Then it stays, moves, is mapped and shrinks.
      for (long size : new long[] {1000, 1000, 900, 50_000, 40 << 20, 10}) {
        block = functions.resize(block, size);
        allocated += size;
        checkBytes(recording, allocated, size, "at a size of " + size);
      }
      Check.equal(0, functions.resize(block, IMPOSSIBLE), "result of a failure");
      checkBytes(recording, allocated, 10, "after a failure");
      Check.equal(0, functions.resize(block, 0), "result of a size of 0");
      checkBytes(recording, allocated, 0, "after a size of 0");
    }
  }

  private static void checkFollowed(Supplier<Allocator> maker, String source) {
    try (Recording recording = Recording.start(EVERYTHING);
        Blocks _ = Blocks.keep(maker.get(), 10, SIZE)) {
      Blocks.checkExact(Blocks.rows(recording.dump(), SIZE).from(source), 20, 10, SIZE, source);
    }
  }

  @Case
  static void handlesForMallocAndFreeAreSeen() {
    checkFollowed(() -> EARLY_HANDLES, LIBC);
    checkFollowed(Downcalls::libc, LIBC);
    checkFollowed(() -> EARLY_HANDLES.freedBy(LIBRARY.malloc()), LIBC);
    checkFollowed(() -> LIBRARY.malloc().freedBy(EARLY_HANDLES), LIBRARY.source());
    Allocator critical = Downcalls.libc(Linker.Option.critical(false));
    checkFollowed(() -> LIBRARY.malloc().freedBy(critical), LIBRARY.source());
  }

  /** The JDK gives realpath a buffer, so that it allocates nothing. */
  @Case
  static void callThatAllocatesNothingLeavesNoSourceBehind() {
    LongUnaryOperator afterRealpath =
        size -> {
          try {
            Check.that(Path.of("/").toRealPath().isAbsolute(), "a relative root");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return EARLY_HANDLES.allocate(size);
        };
    checkFollowed(() -> new Allocator(afterRealpath, EARLY_HANDLES::free), LIBC);
  }

  @Case
  static void handlesForTheOtherFunctionsAreSeen() {
    NativeFunction calloc = Downcalls.toLibc("calloc");
    NativeFunction realloc = Downcalls.toLibc("realloc");
    NativeFunction aligned = Downcalls.toLibc("aligned_alloc");
    LongConsumer free = block -> realloc.call(block, 0);
    checkFollowed(() -> new Allocator(size -> calloc.call(size / 8, 8), free), LIBC);
    checkFollowed(() -> new Allocator(size -> realloc.call(0, size), free), LIBC);
    checkFollowed(() -> new Allocator(size -> aligned.call(64, size), free), LIBC);
  }

  @Case
  static void blocksAreFreedOnAnyThread() {
    Allocator malloc = LIBRARY.malloc();
    LongConsumer onPlatformThread = block -> Threads.platform(1, () -> malloc.free(block));
    LongConsumer onUnattachedThread = block -> Hazards.freeUnattached(new long[] {block});
    checkFollowed(() -> new Allocator(malloc::allocate, onPlatformThread), LIBRARY.source());
    checkFollowed(() -> new Allocator(malloc::allocate, onUnattachedThread), LIBRARY.source());
  }

  /** Each address is soon handed out again, often to another thread. */
  @Case
  static void threadsThatSwapBlocksLoseNone() {
    int threads = 4;
    int count = 50_000;
    Allocator malloc = LIBRARY.malloc();
    AtomicLongArray shelf = new AtomicLongArray(64);
    try (Recording recording = Recording.start(EVERYTHING)) {
      Threads.platform(
          threads,
          () -> {
            for (int i = 0; i < count; i++) {
              long block = malloc.allocate(64);
              malloc.free(shelf.getAndSet(i % shelf.length(), block));
            }
          });
      Rows rows = recording.dump().rows().from(LIBRARY.source());
      Blocks.checkExact(rows, (long) threads * count, shelf.length(), 64, "swapped blocks");
    }
  }

  @Case
  static void missedFreeIsNoticedWhenTheAddressComesBack() {
    long unseenFree = Linking.addressOfFree();
    Set<Long> addresses = new HashSet<>();
    try (Recording recording = Recording.start(EVERYTHING)) {
      for (int i = 0; i < 1000; i++) {
        long block = LIBRARY.malloc().allocate(100);
        addresses.add(block);
        Linking.call(unseenFree, block, 0);
      }
      Rows rows = recording.dump().rows().from(LIBRARY.source());
      Check.equal(1000, rows.sum(ALLOC_OBJECTS), "blocks");
      Check.atMost(addresses.size(), rows.sum(INUSE_OBJECTS), "blocks in use");
    }
  }

  @Case
  static void deflatersAreSeenUntilTheyEnd() {
    try (Recording recording = Recording.start(EVERYTHING)) {
      List<Deflater> open = Stream.generate(Deflater::new).limit(10).toList();
      // By default zlib takes 128 KiB for its window and as much for its hash table and buffers.
      Rows rows = recording.dump().rows().at("Deflater.init");
      Check.between(10 * (256 << 10), 10 * (400 << 10), rows.sum(INUSE_SPACE), "bytes");
      open.forEach(Deflater::end);
      rows =
          recording
              .dump()
              .rows()
              .at("Deflater.init")
              .where(r -> r.label("source").startsWith("libz"));
      Check.equal(0, rows.sum(INUSE_SPACE), "bytes after the end");
    }
  }

  @Case
  static void unloadedLibraryKeepsItsNameAndComesBack() {
    Path first = Binding.EAGER.copy();
    Path second = Binding.EAGER.copy();
    try (Recording recording = Recording.start(EVERYTHING)) {
      // Each is likely to get the addresses of the one before.
      for (Function<Path, Library> loader : LOADERS.subList(1, 3)) {
        for (Path file : List.of(first, first, second)) {
          try (Library library = loader.apply(file)) {
            long[] blocks =
                LongStream.range(0, 10).map(_ -> library.malloc().allocate(SIZE)).toArray();
            Hazards.freeUnattached(Arrays.copyOf(blocks, 5));
          }
          // The sampler may be looking at it, which delays the unloading.
          Check.eventually(() -> !Mappings.text().contains(file.toString()), "unloading");
        }
      }
      Rows rows = recording.dump().rows();
      Blocks.checkExact(rows.from("" + first.getFileName()), 40, 20, SIZE, "the first");
      Blocks.checkExact(rows.from("" + second.getFileName()), 20, 10, SIZE, "the second");
    }
  }

  /** The name puts it last, since the JVM tells no further libraries apart afterwards. */
  @Case
  static void withEndlessLibrariesAllStillCounts() {
    int libraries = 200;
    try (Recording recording = Recording.start(EVERYTHING + " depth=8")) {
      for (int i = 0; i < libraries; i++) {
        try (Library library = Library.byDlopen(Binding.LAZY.copy())) {
          Blocks.keep(library.malloc(), 1, SIZE).close();
        }
      }
      Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 2L * libraries, 0, SIZE, "all");
    }
  }

  @Case
  static void libraryNameStaysText() {
    Path file = Binding.LAZY.copyTo(Folder.create().resolve("lib a\"%s\\.so.1"));
    checkFollowed(() -> Library.byDlopen(file).malloc(), "" + file.getFileName());
  }
}
