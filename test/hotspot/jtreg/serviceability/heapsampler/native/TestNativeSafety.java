// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary A native recording does the process no harm, and leaves it as it was
 * @requires os.family == "linux"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -XX:NativeMemoryTracking=summary
 *      -XX:TieredStopAtLevel=1 TestNativeSafety
 */

import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.offheap.Blocks.EVERYTHING;
import static heapsampler.offheap.Blocks.IMPOSSIBLE;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.NativeMemory;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.jvmti.Threads;
import heapsampler.offheap.Allocator;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Downcalls;
import heapsampler.offheap.Hazards;
import heapsampler.offheap.Library;
import heapsampler.offheap.Linking;
import heapsampler.offheap.UnsafeMemory;
import heapsampler.offheap.Way;
import java.lang.foreign.Linker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

public class TestNativeSafety {
  private static final int ENOMEM = 12;
  private static final int EDOM = 33;
  private static final Library LIBRARY = Library.byJni(Binding.LAZY.copy());

  public static void main(String[] args) throws Exception {
    Cases.run(TestNativeSafety.class, args);
  }

  private static List<Linking.Slot> slotsOfAllocators() {
    String names = ".*(alloc|free|memalign|strn?dup).*|_Z(nw|na|dl|da).*|dl[a-z]+";
    return Linking.slots().stream().filter(slot -> slot.symbol().matches(names)).toList();
  }

  /**
   * The name puts it first, so that what an earlier recording left cannot pass for the original.
   */
  @Case
  static void aClosedRecordingLeavesImportsAndProtectionsAsTheyWere() {
    // The second library stays unused, so that the loader binds none of its lazy slots.
    Library used = Library.byDlopen(Binding.EAGER.copy());
    Library.byDlopen(Binding.LAZY.copy());
    Check.equal(List.of(), Commands.status().names(), "recordings");
    List<Linking.Slot> before = slotsOfAllocators();
    Map<String, Long> genuine = new HashMap<>();
    before.forEach(
        slot -> genuine.put(slot.symbol(), Linking.symbol(Linking.RTLD_DEFAULT, slot.symbol())));
    Map<Long, String> pages = Mappings.pagesOfLibraries();

    try (Recording recording = Recording.start(EveryWay.OPTIONS)) {
      EveryWay.check(recording, used);
      Check.that(!slotsOfAllocators().containsAll(before), "no slot has changed");
      checkProtections(pages);
    }
    checkProtections(pages);
    Set<Linking.Slot> after = new HashSet<>(slotsOfAllocators());
    for (Linking.Slot slot : before) {
      // A lazy slot may have been bound meanwhile, but only as the loader would bind it.
      Linking.Slot bound =
          new Linking.Slot(
              slot.symbol(), slot.address(), genuine.get(slot.symbol()), slot.library());
      Check.that(after.contains(slot) || after.contains(bound), "changed: " + slot);
    }
  }

  private static void checkProtections(Map<Long, String> before) {
    Map<Long, String> now = Mappings.pagesOfLibraries();
    before.forEach((page, was) -> Check.equal(was, now.get(page), "a page"));
  }

  @Case
  static void settingThatTheProgramChangesIsLeftAlone() {
    long malloc = Linking.chosenAllocator();
    long own = Linking.symbol(Linking.RTLD_DEFAULT, "abs");
    try (Recording _ = Recording.start(EVERYTHING)) {
      Check.equal(Linking.addressOfMalloc(), Linking.chosenAllocator(), "the setting and &malloc");
      Linking.chooseAllocator(own);
      Library.byDlopen(Binding.EAGER.copy()).close();
      Check.equal(own, Linking.chosenAllocator(), "the setting after a library was loaded");
    }
    Check.equal(own, Linking.chosenAllocator(), "the setting after the close");
    try (Recording _ = Recording.start(EVERYTHING)) {
      Check.equal(own, Linking.chosenAllocator(), "the setting in the next recording");
    }
    Linking.chooseAllocator(malloc);
  }

  @Case
  static void pointersTakenDuringARecordingOutliveIt() {
    List<Allocator> allocators = new ArrayList<>();
    try (Recording _ = Recording.start(EVERYTHING)) {
      allocators.add(Linking.allocator(Linking.addressOfMalloc(), Linking.addressOfFree()));
      long malloc = Linking.symbol(Linking.RTLD_DEFAULT, "malloc");
      allocators.add(Linking.allocator(malloc, Linking.symbol(Linking.RTLD_DEFAULT, "free")));
    }
    for (Allocator saved : allocators) {
      Blocks.keep(saved, 10, SIZE).close();
      try (Recording recording = Recording.start(EVERYTHING);
          Blocks _ = Blocks.keep(saved, 10, SIZE)) {
        Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 20, 10, SIZE, "the next recording");
      }
    }
  }

  /** Each of these depends on which library asks. */
  private static List<Object> answersOfTheLoader() {
    String ownSymbol = "Java_heapsampler_offheap_Linking_open";
    long neighbour = Linking.open("$ORIGIN/" + Binding.EAGER.fileName());
    Check.that(neighbour != 0, "$ORIGIN was not expanded");
    return Arrays.asList(
        neighbour,
        Linking.symbol(Linking.RTLD_DEFAULT, ownSymbol),
        Linking.symbol(Linking.RTLD_NEXT, ownSymbol),
        Linking.symbol(Linking.RTLD_NEXT, "_ZSt9terminatev"),
        Linking.errorOfSymbol(Linking.RTLD_NEXT, "no_such_symbol"),
        Linking.errorOfSymbol(Linking.RTLD_NEXT, "malloc"),
        // The sampler has a new library to look at, which must neither set nor clear an error.
        Linking.errorOfSymbol(Linking.open(Binding.LAZY.copy().toString()), "heapsampler_resize"),
        Linking.errorOfSymbol(Linking.open(Binding.LAZY.copy().toString()), "missing") == null);
  }

  @Case
  static void loaderGivesTheSameAnswers() {
    List<Object> before = answersOfTheLoader();
    try (Recording _ = Recording.start(EVERYTHING)) {
      Check.equal(before, answersOfTheLoader(), "answers");
    }
  }

  @Case
  static void constructorsRunInTheLoadersOrder() {
    Linking.addressOfMalloc(); // loads the library that a constructor calls
    try (Recording _ = Recording.start(EVERYTHING)) {
      Chain.checkConstructorsRunInOrder();
    }
  }

  @Case
  static void errnoIsThatOfTheAllocator() {
    try (Recording _ = Recording.start(EVERYTHING)) {
      Check.equal(ENOMEM, Hazards.errnoAfterMallocAndFree(EDOM, IMPOSSIBLE), "after a failure");
      Threads.platform(
          4,
          () -> {
            for (int i = 0; i < 5000; i++) {
              Check.equal(EDOM, Hazards.errnoAfterMallocAndFree(EDOM, 100), "after a success");
            }
          });
    }
  }

  @Case
  static void pendingExceptionSurvivesASample() {
    RuntimeException thrown = new IllegalStateException();
    Consumer<long[]> fill =
        blocks -> {
          try {
            Hazards.throwAndFill(blocks, SIZE, thrown);
            throw new AssertionError("the exception is lost");
          } catch (IllegalStateException e) {
            Check.equal(thrown, e, "exception");
          }
        };
    HazardCases.checkFills(1, "throwAndFill", fill, Runnable::run);
  }

  private static void checkWithoutJavaStack(Rows all, String source, int count) {
    Rows rows = all.from(source).ofSize(SIZE);
    Blocks.checkExact(rows, 2L * count, count, SIZE, source);
    for (Row row : rows.list()) {
      Check.equal(List.of("[" + source + "]", "[no Java frame]"), row.names(), "stack");
    }
  }

  @Case
  static void threadsWithoutAJavaStackAreNamedByTheirLibrary() {
    List<Consumer<long[]>> fills =
        List.of(
            blocks -> Hazards.fillUnattached(blocks, SIZE, 100),
            blocks -> Hazards.fillAroundAttachment(blocks, SIZE));
    for (Consumer<long[]> fill : fills) {
      long[] blocks = new long[2000];
      try (Recording recording = Recording.start(EVERYTHING + " threads=true")) {
        fill.accept(blocks);
        checkWithoutJavaStack(recording.dump().rows(), Hazards.SOURCE, blocks.length);
        Hazards.freeUnattached(blocks);
        Check.equal(0, recording.dump().rows().from(Hazards.SOURCE).sum(INUSE_SPACE), "in use");
      }
    }
  }

  @Case
  static void criticalDowncallIsNamedByItsLibrary() {
    int count = 5000;
    try (Recording recording = Recording.start(EVERYTHING);
        Library library = Library.byFfm(Binding.EAGER.copy(), Linker.Option.critical(false));
        Blocks _ = Blocks.keep(library.malloc(), count, SIZE)) {
      checkWithoutJavaStack(recording.dump().rows(), library.source(), count);
    }
  }

  private static void churn(Allocator allocator) {
    Blocks.keep(allocator, 100, 100).close();
  }

  private static void churnUnattached() {
    long[] blocks = new long[1000];
    Hazards.fillUnattached(blocks, 100, 2);
    Hazards.freeUnattached(blocks);
  }

  @Case
  static void childOfAForkAllocatesWhileOtherThreadsDid() {
    try (Recording recording = Recording.start(EVERYTHING)) {
      Threads.amid(
          List.of(
              () -> churn(LIBRARY.malloc()), TestNativeSafety::churnUnattached, recording::status),
          () -> {
            for (int i = 0; i < 10; i++) {
              long block = LIBRARY.malloc().allocate(SIZE);
              Check.equal(0, Hazards.forkAndAllocate(block), "status of the child");
            }
            String output = Child.start(Path.of("."), List.of("echo", "spawned")).succeeds();
            Check.equal("spawned\n", output, "output");
          });
      Rows inherited = recording.dump().rows().from(LIBRARY.source()).ofSize(SIZE);
      Blocks.checkExact(inherited, 10, 10, SIZE, "the blocks that only the children freed");
    }
  }

  private static void startAndCloseUnderLoad(int rounds) {
    Path file = Binding.EAGER.copy();
    Allocator handles = Downcalls.libc();
    Random random = new Random(1);
    Threads.amid(
        List.of(
            () -> churn(LIBRARY.allocator(Way.any(random))),
            () -> churn(random.nextBoolean() ? handles : UnsafeMemory.ALLOCATOR),
            TestNativeSafety::churnUnattached,
            () -> {
              try (Library library = Library.byDlopen(file)) {
                churn(library.malloc());
              }
            }),
        () -> {
          for (int i = 0; i < rounds; i++) {
            try (Recording recording = Recording.start(EVERYTHING + " threads=" + (i % 2 == 0));
                Blocks _ = Blocks.keep(LIBRARY.malloc(), 10, SIZE)) {
              if (i % 5 == 0) {
                Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 20, 10, SIZE, "round " + i);
              }
            }
          }
        });
  }

  @Case
  static void startsAndClosesUnderLoadAndGivesBackItsMemory() {
    // The first recordings make what lasts as long as the JVM.
    startAndCloseUnderLoad(2);
    long atStart = NativeMemory.ofSampler();
    startAndCloseUnderLoad(30);
    System.out.println(atStart + " bytes at the start, now " + NativeMemory.ofSampler());
    Check.eventually(() -> NativeMemory.ofSampler() <= atStart, "memory back at " + atStart);
  }
}
