// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary paths=true names what holds each reachable sample
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:+UseG1GC TestPaths
 */

/*
 * @test id=Parallel
 * @summary paths=true names what holds each reachable sample
 * @requires vm.gc.Parallel
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:+UseParallelGC TestPaths
 */

/*
 * @test id=Serial
 * @summary paths=true names what holds each reachable sample
 * @requires vm.gc.Serial
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:+UseSerialGC TestPaths
 */

/*
 * @test id=Z
 * @summary paths=true names what holds each reachable sample
 * @requires vm.gc.Z
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:+UseZGC TestPaths
 */

/*
 * @test id=Shenandoah
 * @summary paths=true names what holds each reachable sample
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:+UseShenandoahGC TestPaths
 */

/*
 * @test id=GenerationalShenandoah
 * @summary paths=true names what holds each reachable sample
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational TestPaths
 */

import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Generated;
import heapsampler.Heap;
import heapsampler.Loader;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jvmti.Jni;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class TestPaths {
  private static final int SIZE = 256;
  private static final int ENTRIES = 500;
  private static final String PATHS = "paths=true pathslimit=10m";
  private static final ThreadLocal<Object> PER_THREAD = new ThreadLocal<>();

  static Object root;
  static Object other;

  static class Holder {
    final Object held;

    Holder(Object held) {
      this.held = held;
    }
  }

  static final class Heir extends Holder {
    Heir(Object held) {
      super(held);
    }
  }

  public static final class Plugin {
    public static Object state;
  }

  /** A class of its own, since compiling any of a class's methods can make all its strings. */
  static final class Literal {
    static String get() {
      return "a string that is made when this line first runs";
    }
  }

  /** Blocks the finalizer thread, so that what it holds is neither reachable nor freed. */
  static final class Lingering extends Holder {
    static final Semaphore RELEASE = new Semaphore(0);

    Lingering(Object held) {
      super(held);
    }

    @Override
    @SuppressWarnings({"removal", "Finalize"})
    protected void finalize() {
      RELEASE.acquireUninterruptibly();
    }
  }

  public static void main(String[] args) throws Exception {
    Cases.run(TestPaths.class, args);
  }

  private static byte[] array() {
    return Allocate.array(SIZE);
  }

  private static Profile profileOf(Runnable leak) {
    try (Recording recording = Recording.of("rate=0 depth=2", leak)) {
      Profile profile = recording.dump(PATHS);
      Check.that(!profile.rows().having(REACHABLE_SPACE).labels("path").isEmpty(), "no paths");
      return profile;
    } finally {
      root = null;
      other = null;
    }
  }

  private static Set<String> pathsOf(Runnable leak) {
    Set<String> paths = Allocate.rows(profileOf(leak)).having(REACHABLE_SPACE).labels("path");
    System.out.println(paths);
    return paths;
  }

  private static void checkPath(Runnable leak, String... elements) {
    Check.equal(Set.of(String.join(" -> ", elements)), pathsOf(leak), "paths");
  }

  private static String onlyPath(Runnable leak) {
    Set<String> paths = pathsOf(leak);
    Check.equal(1, paths.size(), "paths in " + paths);
    return paths.iterator().next();
  }

  /** Returns the path to the arrays, with each element's number of objects in brackets. */
  private static String countedPath(Runnable leak) {
    Rows rows = Allocate.rows(profileOf(leak)).having(REACHABLE_SPACE);
    Check.equal(1, rows.labels("path_objects").size(), "different counts");
    String[] elements = rows.list().getFirst().label("path").split(" -> ", -1);
    String[] counts = rows.list().getFirst().label("path_objects").split(" ", -1);
    Check.equal(elements.length, counts.length, "counts");
    return IntStream.range(0, counts.length)
        .mapToObj(i -> elements[i] + "(" + counts[i] + ")")
        .collect(Collectors.joining(" "));
  }

  @Case
  static void objectsAreCountedAlongThePath() {
    Check.equal(
        "TestPaths.root(1) java.lang.Object[](7) TestPaths$Holder.held(7) java.lang.Object[](21)",
        countedPath(
            () ->
                root =
                    IntStream.range(0, 7)
                        .mapToObj(_ -> new Holder(new Object[] {array(), array(), array()}))
                        .toArray()),
        "counts");
  }

  @Case
  static void copiesOfAClassShareTheirCounts() {
    Runnable leak =
        () -> {
          Object[] classes = new Object[5];
          for (int i = 0; i < classes.length; i++) {
            Class<?> plugin = Loader.copyOf(Plugin.class);
            try {
              plugin.getField("state").set(null, new Object[] {array()});
            } catch (ReflectiveOperationException e) {
              throw new LinkageError(e.getMessage(), e);
            }
            classes[i] = plugin;
          }
          root = classes;
        };
    Check.equal(
        "TestPaths.root(1) java.lang.Object[](5) TestPaths$Plugin.state(5) java.lang.Object[](5)",
        countedPath(leak),
        "counts");
  }

  @Case
  static void staticFieldIsARoot() {
    checkPath(() -> root = array(), "TestPaths.root");
  }

  @Case
  static void fieldIsNamedByItsDeclaringClass() {
    checkPath(() -> root = new Heir(array()), "TestPaths.root", "TestPaths$Holder.held");
  }

  @Case
  static void arrayIndicesAreDropped() {
    checkPath(
        () -> root = new ArrayList<>(List.of(Allocate.arrays(ENTRIES, SIZE))),
        "TestPaths.root",
        "java.util.ArrayList.elementData",
        "java.lang.Object[]");
  }

  @Case
  static void shortestPathWins() {
    Runnable leak =
        () -> {
          byte[] array = array();
          root = new Object[] {new Holder(new Object[] {array})};
          other = new Holder(array);
        };
    checkPath(leak, "TestPaths.other", "TestPaths$Holder.held");
  }

  private static void fill(Map<String, Object> map) {
    root = map;
    for (int i = 0; i < ENTRIES; i++) {
      map.put("secret" + i, array());
    }
  }

  @Case
  static void hashMapHasOnePathWithNoKeyInIt() {
    String path = onlyPath(() -> fill(new HashMap<>()));
    Check.matches("TestPaths.root -> java.util.HashMap.table -> .*HashMap\\$Node.value", path);
    Check.lacks(path, "secret");
  }

  @Case
  static void treeHasOnePath() {
    String path = onlyPath(() -> fill(new TreeMap<>()));
    Check.matches("TestPaths.root -> java.util.TreeMap.root -> .*TreeMap\\$Entry.value", path);
  }

  @Case
  @SuppressWarnings("JdkObsolete")
  static void listReachedFromBothEndsHasOnePath() {
    String path = onlyPath(() -> root = new LinkedList<>(List.of(Allocate.arrays(ENTRIES, SIZE))));
    Check.matches("TestPaths.root -> java.util.LinkedList.*LinkedList\\$Node.item", path);
  }

  @Case
  static void runOfOneLinkCollapses() {
    Runnable leak =
        () -> {
          root = array();
          for (int i = 0; i < ENTRIES; i++) {
            root = new Holder(root);
          }
        };
    checkPath(leak, "TestPaths.root", "TestPaths$Holder.held");
  }

  @Case
  static void runOfAlternatingLinksCollapses() {
    Runnable leak =
        () -> {
          root = array();
          for (int i = 0; i < ENTRIES; i++) {
            root = new Holder(new Object[] {root});
          }
        };
    checkPath(leak, "TestPaths.root", "TestPaths$Holder.held", "java.lang.Object[]");
  }

  private static void holdInFrame(CompletableFuture<?> holding, CompletableFuture<?> release) {
    Holder local = new Holder(array());
    try {
      holding.complete(null);
      release.join();
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  private static void checkHeldByFrame(Thread.Builder builder, String holder)
      throws InterruptedException {
    CompletableFuture<?> holding = new CompletableFuture<>();
    CompletableFuture<?> release = new CompletableFuture<>();
    Thread thread = builder.name("keeper").unstarted(() -> holdInFrame(holding, release));
    Runnable leak =
        () -> {
          thread.start();
          holding.join();
          Check.eventually(() -> thread.getState() == Thread.State.WAITING, "a parked thread");
        };
    try {
      checkPath(leak, "[" + holder + " in TestPaths.holdInFrame]", "TestPaths$Holder.held");
    } finally {
      release.complete(null);
      thread.join();
    }
  }

  @Case
  static void localVariableIsHeldByItsThreadAndFrame() throws InterruptedException {
    checkHeldByFrame(Thread.ofPlatform(), "thread \"keeper\"");
  }

  @Case
  static void parkedVirtualThreadHoldsItsLocalVariables() throws InterruptedException {
    checkHeldByFrame(Thread.ofVirtual(), "virtual thread");
  }

  @Case
  static void staticFieldIsPreferredToANearerLocalVariable() {
    Object[] local = new Object[1];
    try (Recording recording = Recording.of("rate=0 depth=2", () -> local[0] = array())) {
      root = new Holder(new Object[] {local[0]});
      Rows rows = Allocate.rows(recording.dump(PATHS)).having(REACHABLE_SPACE);
      Check.equal(
          Set.of("TestPaths.root -> TestPaths$Holder.held -> java.lang.Object[]"),
          rows.labels("path"),
          "paths");
    } finally {
      Reference.reachabilityFence(local);
      root = null;
    }
  }

  @Case
  static void threadLocalIsHeldByItsThread() {
    try {
      String path = onlyPath(() -> PER_THREAD.set(array()));
      String thread = "[thread \"" + Thread.currentThread().getName() + "\"]";
      Check.contains(path, thread + " -> java.lang.Thread.threadLocals -> ", "$Entry.value");
      Check.contains(path, " -> [thread-local TestPaths.PER_THREAD] -> ");
    } finally {
      PER_THREAD.remove();
    }
  }

  @Case
  static void jniGlobalReferenceIsARoot() {
    long[] reference = new long[1];
    try {
      Runnable leak = () -> reference[0] = Jni.newGlobalRef(new Holder(array()));
      checkPath(leak, "[JNI global]", "TestPaths$Holder.held");
    } finally {
      Jni.deleteGlobalRef(reference[0]);
    }
  }

  /** A thread makes its cache of scoped values on first use, and gives it to the JVM to keep. */
  @Case
  static void whatOnlyTheJvmHoldsSaysSo() {
    ScopedValue<String> key = ScopedValue.newInstance();
    Runnable leak = () -> ScopedValue.where(key, "value").run(() -> other = key.get());
    Rows cache = profileOf(leak).rows().at("ScopedValue$Cache.put").ofClass("java.lang.Object[]");
    Check.equal(Set.of("[VM]"), cache.having(REACHABLE_SPACE).labels("path"), "paths");
  }

  @Case
  static void bootstrapLoaderHoldsItsClasses() {
    // Nothing else makes a class of arrays with so many dimensions.
    Runnable leak = () -> Allocate.sink = Array.newInstance(short.class, new int[9]).hashCode();
    Rows classes = profileOf(leak).rows().at("Array.multiNewArray").ofClass("java.lang.Class");
    Check.equal(
        Set.of("[class loader bootstrap]"),
        classes.having(REACHABLE_SPACE).labels("path"),
        "paths");
  }

  @Case
  static void constantIsHeldThroughItsClassLoader() {
    Rows bytes = profileOf(Literal::get).rows().at("TestPaths$Literal.get").ofClass("byte[]");
    Check.matches(
        ".* -> \\[class loader data] -> java.lang.Object\\[] -> java.lang.String.value",
        bytes.having(REACHABLE_SPACE).only().label("path"));
  }

  @Case
  static void instanceHoldsItsClassLoader() {
    Runnable leak = () -> root = new Generated("plugin.Instance", "make").newInstance();
    Rows loaders = profileOf(leak).rows().ofClass(Loader.class.getName());
    Check.matches("\\[TestPaths.root -> .*]", "" + loaders.having(REACHABLE_SPACE).labels("path"));
  }

  @Case
  static void staticFieldOfAnAbandonedLoaderShowsWhoHoldsTheLoader() {
    Runnable leak =
        () -> {
          URL[] classes = {TestPaths.class.getProtectionDomain().getCodeSource().getLocation()};
          try (URLClassLoader loader = new URLClassLoader(classes, null)) {
            Class<?> plugin = loader.loadClass(Plugin.class.getName());
            plugin.getField("state").set(null, array());
            root = plugin.getConstructor().newInstance();
          } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("no plugin", e);
          }
        };
    checkPath(leak, "TestPaths.root", "[class]", "TestPaths$Plugin.state");
  }

  @Case
  static void longPathIsCutAndKeepsItsRoot() {
    Runnable leak =
        () -> {
          root = array();
          // Each level is an array of another class, so that nothing repeats.
          Class<?> element = Object.class;
          for (int i = 0; i < 100; i++) {
            Object[] outer = (Object[]) Array.newInstance(element, 1);
            outer[0] = root;
            root = outer;
            element = outer.getClass();
          }
        };
    Check.matches("TestPaths.root -> java.lang.Object.* -> \\[\\.\\.\\.]", onlyPath(leak));
  }

  @Case
  static void softReferenceIsNamedUnlessAStrongPathExists() {
    checkPath(() -> root = new SoftReference<>(array()), "TestPaths.root", "[soft reference]");
    Runnable both =
        () -> {
          byte[] array = array();
          root = new Object[] {new SoftReference<>(array), new WeakReference<>(array)};
          other = new Holder(new Object[] {new Object[] {new Object[] {array}}});
        };
    Check.matches("TestPaths.other -> .*", onlyPath(both));
  }

  @Case
  static void objectThatAwaitsItsFinalizerSaysSo() {
    // The first one occupies the finalizer thread, so that the second stays in the queue.
    Allocate.sink = new Lingering("");
    Allocate.sink = null;
    Heap.collect();
    Check.eventually(Lingering.RELEASE::hasQueuedThreads, "a blocked finalizer");
    Runnable leak =
        () -> {
          Allocate.sink = new Lingering(array());
          Allocate.sink = null;
        };
    try {
      Check.matches(".*\\[finalizer] -> TestPaths\\$Holder.held", onlyPath(leak));
    } finally {
      Lingering.RELEASE.release(2);
    }
  }

  @Case
  static void objectThatDiedSinceTheCollectionIsMarkedAndNotRevived() {
    try (Recording recording = Recording.of("rate=0", () -> root = Allocate.arrays(5, SIZE))) {
      Profile found = recording.dump(PATHS);
      Check.equal("complete", found.comments().text("paths"), "paths");
      WeakReference<Object> witness = new WeakReference<>(root);
      root = null;
      Profile later = recording.dump("gc=false " + PATHS);
      Set<String> paths = Allocate.rows(later).having(REACHABLE_SPACE).labels("path");
      // A collection that nobody asked for may have freed the arrays already.
      if (!paths.isEmpty() || !witness.refersTo(null)) {
        Check.equal(Set.of("[not found: unreachable]"), paths, "paths");
      }
      Check.equal(0, Allocate.rows(recording.dump()).sum(INUSE_SPACE), "bytes in use");
      Check.that(witness.refersTo(null), "the search kept an object alive");
    }
  }

  @Case
  static void pathsAreFoundOnlyWhenAskedFor() {
    try (Recording recording = Recording.of("rate=0", () -> root = array())) {
      Profile profile = recording.dump();
      Check.equal(SIZE, Allocate.rows(profile).sum(REACHABLE_SPACE), "reachable bytes");
      Check.that(profile.rows().where(row -> row.labels().containsKey("path")).isEmpty(), "paths");
      Check.that(!profile.comments().has("paths"), "a comment on paths");
    }
    root = null;
  }
}
