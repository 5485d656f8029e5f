// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary A census counts each reachable object once, for the right holder
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* RandomGraph
 * @run main/othervm -Xmx256m
 *      -XX:+UseG1GC -XX:ParallelGCThreads=7
 *      TestCensus
 */

/*
 * @test id=Parallel
 * @summary A census counts each reachable object once, for the right holder
 * @requires vm.gc.Parallel
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* RandomGraph
 * @run main/othervm -Xmx256m
 *      -XX:+UseParallelGC -XX:ParallelGCThreads=40 -XX:-UseCompressedOops
 *      TestCensus
 */

/*
 * @test id=Serial
 * @summary A census counts each reachable object once, for the right holder
 * @requires vm.gc.Serial
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* RandomGraph
 * @run main/othervm -Xmx256m
 *      -XX:+UseSerialGC -XX:+UseCompactObjectHeaders
 *      TestCensus
 */

/*
 * @test id=Z
 * @summary A census counts each reachable object once, for the right holder
 * @requires vm.gc.Z
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* RandomGraph
 * @run main/othervm -Xmx256m
 *      -XX:+UseZGC -XX:ParallelGCThreads=3
 *      TestCensus
 */

/*
 * @test id=Shenandoah
 * @summary A census counts each reachable object once, for the right holder
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* RandomGraph
 * @run main/othervm -Xmx256m
 *      -XX:+UseShenandoahGC -XX:ParallelGCThreads=2
 *      TestCensus
 */

/*
 * @test id=GenerationalShenandoah
 * @summary A census counts each reachable object once, for the right holder
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* RandomGraph
 * @run main/othervm -Xmx256m
 *      -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational -XX:ParallelGCThreads=4
 *      TestCensus
 */

import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.NATIVE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Census;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Heap;
import heapsampler.Loader;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

public class TestCensus {
  private static final int KIB = 1024;
  private static final String ROOT = "TestCensus.root";

  static Object root;

  record Pair(Object heavy, Object light) {}

  public static final class Plugin {
    public static Object state;
  }

  public static void main(String[] args) throws Exception {
    Cases.run(TestCensus.class, args);
  }

  private static Rows censusOf(Object held) {
    root = held;
    try {
      return Census.take().rows().heldBy(ROOT);
    } finally {
      root = null;
    }
  }

  /** Each collector here has another number of workers, and all must agree with the same model. */
  @Case
  static void sharedObjectsCountForTheHolderThatTheManualNames() {
    for (int seed = 1; seed <= 2; seed++) {
      RandomGraph.build(seed);
      Map<String, Long> expected = RandomGraph.objectsByRoot();
      Rows rows = Census.take().rows();
      expected.forEach(
          (name, count) -> Check.equal((long) count, rows.heldBy(name).sum(INUSE_OBJECTS), name));
    }
    RandomGraph.clear();
  }

  @Case
  static void countsHoldWhileTheCollectorMovesObjects() throws InterruptedException {
    root = Allocate.arrays(20_000, 64);
    AtomicBoolean done = new AtomicBoolean();
    Thread collecting =
        Thread.ofPlatform()
            .start(
                () -> {
                  while (!done.get()) {
                    Allocate.garbage(2000, KIB);
                    System.gc();
                  }
                });
    List<String> outputs;
    try {
      outputs = Stream.generate(() -> Commands.census("file=-")).limit(4).toList();
    } finally {
      done.set(true);
      collecting.join();
      root = null;
    }
    for (String output : outputs) {
      Rows arrays = Profile.parseDump(output).rows().heldBy(ROOT).ofClass("byte[]");
      Check.equal(20_000 * 64, arrays.sum(INUSE_SPACE), "bytes");
    }
  }

  @Case
  static void lightPathIsMergedIntoItsParentAndKeepsItsClass() {
    Rows rows = censusOf(new Pair(Allocate.array(64 * KIB), Allocate.array(63 * KIB)));
    Row heavy = rows.where(row -> row.value(INUSE_SPACE) == 64 * KIB).only();
    Check.equal(ROOT + " -> TestCensus$Pair.heavy", heavy.label("path"), "path");
    Check.equal("1 1", heavy.label("path_objects"), "objects");
    Row light = rows.where(row -> row.value(INUSE_SPACE) == 63 * KIB).only();
    Check.equal(ROOT + " -> [...]", light.label("path"), "path");
    Check.equal("byte[]", light.label("class"), "class");
    Check.equal(3, rows.sum(INUSE_OBJECTS), "objects");
  }

  @Case
  static void softlyHeldObjectsCountAndWeaklyHeldOnesAreLeftToDie() {
    byte[] softly = Allocate.array(100 * KIB);
    Reference<?> soft = new SoftReference<>(softly);
    Reference<?> weak = new WeakReference<>(Allocate.array(200 * KIB));
    softly = null;
    root = new Pair(Allocate.array(64 * KIB), new Pair(soft, weak));
    Rows rows = censusOf(root).ofClass("byte[]");
    Check.equal(164 * KIB, rows.sum(INUSE_SPACE), "bytes");
    Check.matches(
        ".* -> \\[soft reference]",
        rows.where(row -> row.value(INUSE_SPACE) == 100 * KIB).only().label("path"));
    Heap.collect();
    Check.that(weak.refersTo(null), "the census kept an object alive");
  }

  @Case
  static void directBufferShowsOnlyTheMemoryThatItOwns() throws IOException {
    ByteBuffer owner = ByteBuffer.allocateDirect(300 * KIB);
    ByteBuffer freed = ByteBuffer.allocateDirect(500 * KIB);
    free(freed);
    Path file = Files.write(Path.of("mapped"), new byte[100 * KIB]);
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, 100 * KIB);
      Object[] others = {owner.slice(), owner.asReadOnlyBuffer(), freed, mapped};
      Row row = censusOf(new Pair(owner, others)).having(NATIVE_SPACE).only();
      Check.equal(300 * KIB, row.value(NATIVE_SPACE), "native bytes");
      Check.equal(ROOT + " -> TestCensus$Pair.heavy", row.label("path"), "path");
    }
  }

  private static void free(ByteBuffer buffer) {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      var instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), buffer);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no way to free a buffer", e);
    }
  }

  @Case
  static void copiesOfAClassShareOnePath() throws ReflectiveOperationException {
    Object[] instances = new Object[100];
    for (int i = 0; i < instances.length; i++) {
      Class<?> plugin = Loader.copyOf(Plugin.class);
      plugin.getField("state").set(null, Allocate.array(KIB));
      instances[i] = plugin.getConstructor().newInstance();
    }
    Rows rows = censusOf(instances);
    Row state = rows.where(row -> row.label("path").endsWith("Plugin.state")).only();
    Check.equal(100 * KIB, state.value(INUSE_SPACE), "bytes");
    Check.equal("1 100 100 100", state.label("path_objects"), "objects");
    Check.equal(100, rows.ofClass(Loader.class.getName()).sum(INUSE_OBJECTS), "loaders");
  }

  private static void hold(CountDownLatch holding, Semaphore release) {
    byte[] local = Allocate.array(8 * KIB);
    holding.countDown();
    try {
      release.acquireUninterruptibly();
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  /** Runs the check while so many threads each hold 8 KiB in a local variable. */
  private static void amid(int count, Thread.Builder builder, Runnable check)
      throws InterruptedException {
    CountDownLatch holding = new CountDownLatch(count);
    Semaphore release = new Semaphore(0);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      threads.add(builder.start(() -> hold(holding, release)));
    }
    try {
      holding.await();
      Check.eventually(
          () -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING),
          "parked threads");
      check.run();
    } finally {
      release.release(count);
      for (Thread thread : threads) {
        thread.join();
      }
    }
  }

  private static Rows locals(Profile census) {
    return census.rows().ofClass("byte[]").where(row -> row.label("path").endsWith(".hold]"));
  }

  private static void checkOneRow(int threads, String path) {
    Row row = locals(Census.take()).only();
    Check.equal(path, row.label("path"), "path");
    Check.equal(threads * 8L * KIB, row.value(INUSE_SPACE), "bytes");
    Check.equal(threads, row.number("root_threads"), "threads");
  }

  @Case
  static void parkedVirtualThreadsAreOneRoot() throws InterruptedException {
    amid(50, Thread.ofVirtual(), () -> checkOneRow(50, "[virtual thread in TestCensus.hold]"));
  }

  @Case
  static void manyThreadsOfOneKindAreOneRootUnlessTheyAreAskedFor() throws InterruptedException {
    amid(
        17,
        Thread.ofPlatform().name("pool-3-worker-", 1),
        () -> {
          checkOneRow(17, "[thread \"pool-*-worker-*\" in TestCensus.hold]");
          try (Recording recording = Recording.start("event=census threads=true")) {
            Check.equal(17, locals(recording.dump()).labels("path").size(), "roots");
          }
        });
  }

  @Case
  static void fewThreadsKeepTheirNames() throws InterruptedException {
    Set<String> roots =
        Set.copyOf(
            Stream.of(1, 2).map(i -> "[thread \"pair-" + i + "\" in TestCensus.hold]").toList());
    amid(
        2,
        Thread.ofPlatform().name("pair-", 1),
        () -> Check.equal(roots, locals(Census.take()).labels("path"), "roots"));
  }
}
