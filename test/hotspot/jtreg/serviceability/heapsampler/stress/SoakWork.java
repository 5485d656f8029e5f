// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.jit.Jit;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trail;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the program does in the soak. */
final class SoakWork {
  /** Held while the collector is hard at work, so that paths from the roots lead somewhere. */
  private static final AtomicReferenceArray<Object> KEPT = new AtomicReferenceArray<>(2000);

  static final Map<String, Consumer<Random>> ALLOCATING =
      Map.ofEntries(
          Map.entry("walk", random -> Trail.walkAll(random.nextInt(200))),
          Map.entry("keep", SoakWork::keep),
          Map.entry("churn", random -> Survivors.churn(random.nextInt(16))),
          Map.entry("humongous", random -> Marker.wasteArrays(2, random.nextInt(1_000_000))),
          Map.entry("new stacks", SoakWork::newStacks),
          Map.entry("platform threads", random -> Threads.platform(4, () -> Trail.walkAll(1))),
          Map.entry("attach", random -> Jni.callAttached(Marker.class, () -> Trail.walkAll(1))),
          Map.entry("virtual threads", random -> Threads.virtual(200, () -> yieldOnTrail(random))),
          Map.entry("pin", random -> Threads.virtual(4, VirtualThreadCases::parkWhilePinned)),
          Map.entry(
              "contend", random -> Threads.virtual(8, () -> VirtualThreadCases.contend(KEPT))),
          Map.entry("loaders", random -> useAndDrop(Site::inOwnLoader, random)),
          Map.entry("hidden classes", random -> useAndDrop(Site::hidden, random)),
          Map.entry("lambda", random -> LambdaSite.copy().run()));

  static final Map<String, Consumer<Random>> DISTURBING =
      Map.ofEntries(
          Map.entry("recompile", CodeCases::disturbTrail),
          Map.entry("redefine", random -> replace(Stock::redefine, random)),
          Map.entry("retransform", random -> replace(Stock::retransform, random)),
          Map.entry("overflow", random -> ThreadCases.overflowOnBothKindsOfThread()),
          Map.entry("young collection", random -> Jit.WHITE_BOX.youngGC()),
          Map.entry(
              "stock event",
              random -> Oracle.countEvents(65_536, Marker.class, () -> Trail.walkAll(50))),
          Map.entry("rare", SoakWork::rarely),
          Map.entry("rest", random -> LockSupport.parkNanos(random.nextInt(200_000_000))));

  private SoakWork() {}

  /** These stop all threads for long. */
  private static void rarely(Random random) {
    switch (random.nextInt(6)) {
      case 0 -> Stock.countInHeap(Marker.class);
      // OpenJDK's FollowReferences crashes on a virtual thread that has no continuation yet.
      case 1 -> Threads.betweenCreations(() -> Stock.countReferencesTo(Marker.class));
      case 2 -> Jit.WHITE_BOX.fullGC();
      case 3 -> Jit.WHITE_BOX.deoptimizeAll();
      default -> System.gc();
    }
  }

  private static void hold(Object object, Random random) {
    KEPT.set(random.nextInt(KEPT.length()), object);
  }

  private static void keep(Random random) {
    for (int i = 0; i < 100; i++) {
      Object[] markers = Marker.keep(random.nextInt(50));
      hold(
          switch (random.nextInt(4)) {
            case 0 -> new SoftReference<>(markers);
            case 1 -> new WeakReference<>(markers);
            case 2 -> new ArrayDeque<>(List.of(markers));
            default -> markers;
          },
          random);
    }
  }

  /** A trail on top of random trails is a stack that has hardly ever been seen. */
  private static void newStacks(Random random) {
    for (int i = 0; i < 200; i++) {
      nest(random, random.nextInt(8));
    }
  }

  private static void nest(Random random, int trails) {
    Trail.walk(random.nextInt(Trail.CODES), trails == 0 ? null : () -> nest(random, trails - 1));
  }

  private static void yieldOnTrail(Random random) {
    int depth = random.nextInt(40);
    Trail.walk(
        random.nextInt(Trail.CODES), () -> VirtualThreadCases.yieldDeepDown(depth, Thread::yield));
  }

  private static void useAndDrop(Supplier<Site> maker, Random random) {
    List<Object> products = new ArrayList<>();
    ClassCases.useAndDrop(maker, random.nextBoolean() ? Jit.INTERPRETER : Jit.C1, products);
    hold(products, random);
  }

  /** A virtual thread sleeps in the old method meanwhile, and goes on in it afterwards. */
  private static void replace(BiConsumer<Class<?>, byte[]> replace, Random random) {
    Site site = Site.inOwnLoader();
    for (int i = 0; i < 2; i++) {
      byte[] next = site.classFile(random.nextInt(Site.VERSIONS));
      Runnable step = () -> Threads.platform(1, () -> replace.accept(site.type(), next));
      hold(site.make(), random);
      Jit.recompile(site.methods(), random.nextBoolean() ? Jit.INTERPRETER : Jit.C1);
      Threads.virtual(1, () -> hold(site.make(step), random));
    }
  }
}
