// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Heap;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jit.Jit;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Classes are unloaded and redefined while their samples live on. */
final class ClassCases {
  private static final int BATCH = 20;

  private ClassCases() {}

  /** Makes sites, keeps a product of each, and leaves no strong reference to their classes. */
  static List<Reference<?>> useAndDrop(Supplier<Site> maker, int level, List<Object> products) {
    List<Site> sites = Stream.generate(maker).limit(BATCH).toList();
    sites.forEach(Site::make);
    if (level != Jit.INTERPRETER) {
      Jit.recompile(sites.stream().flatMap(site -> site.methods().stream()).toList(), level);
    }
    sites.forEach(site -> products.add(site.make()));
    return sites.stream().<Reference<?>>map(site -> new WeakReference<>(site.type())).toList();
  }

  private static boolean collectAndSee(List<Reference<?>> classes) {
    Heap.markOnce();
    return classes.stream().allMatch(type -> type.refersTo(null));
  }

  private static void checkUnloading(Supplier<Site> maker) {
    List<Object> products = new ArrayList<>();
    int[] levels = {Jit.INTERPRETER, Jit.C1, Jit.C2, Jit.C1_PROFILING};
    // Each batch may get the addresses of the methods and the code of the one before.
    Runnable work =
        () -> {
          for (int level : levels) {
            List<Reference<?>> classes = useAndDrop(maker, level, products);
            Check.eventually(() -> collectAndSee(classes), "unloading");
          }
        };
    try (Environment environment = Environment.of(0, work)) {
      Heap.collect();
      int sites = BATCH * levels.length;
      Traces all = environment.all();
      Map<Integer, Long> bySite =
          Site.verify(all).list().stream()
              .collect(
                  Collectors.groupingBy(
                      trace -> Site.numberOf(trace.top().classSignature()), Collectors.counting()));
      Check.equal(Collections.nCopies(sites, 2L), List.copyOf(bySite.values()), "products by site");
      Check.equal(sites, Site.verify(environment.live()).count(), "live products");
      for (Trace trace : Site.verify(all).list()) {
        Check.equal(0, trace.top().methodId(), "method_id after unloading");
      }
      Set<Integer> instances =
          all.where(trace -> trace.classSignature().startsWith("LGenerated")).list().stream()
              .map(trace -> Site.numberOf(trace.classSignature()))
              .collect(Collectors.toSet());
      Check.equal(bySite.keySet(), instances, "classes of the sites' own instances");
      Rows rows = Site.verify(environment.profile().rows());
      Check.equal(sites, rows.sum(SampleType.INUSE_OBJECTS), "live products in the profile");
    }
    Marker.keepUntilHere(products);
  }

  @Case
  static void namesOutliveTheirLoader() {
    checkUnloading(Site::inOwnLoader);
  }

  @Case
  static void namesOutliveTheirHiddenClass() {
    checkUnloading(Site::hidden);
  }

  @Case
  static void readingTracesKeepsNoClassAlive() {
    try (Environment environment = Environment.started(0)) {
      List<Site> sites = new ArrayList<>(List.of(Site.inOwnLoader(), Site.hidden()));
      List<Object> products = sites.stream().map(Site::make).toList();
      environment.stop();
      for (Trace trace : Site.verify(environment.live()).list()) {
        Check.equal(
            Stock.describe(trace.top().methodId(), trace.top().bci()), trace.top(), "frame");
      }
      List<Reference<?>> classes =
          sites.stream().<Reference<?>>map(site -> new WeakReference<>(site.type())).toList();
      sites.clear();
      Check.that(collectAndSee(classes), "a class outlived the first collection");
      Heap.collect();
      Traces unloaded = Site.verify(environment.live()).where(t -> t.top().methodId() == 0);
      Check.equal(2, unloaded.count(), "products whose method_id is null");
      Marker.keepUntilHere(products);
    }
  }

  private static Reference<?> runLambda() {
    Runnable site = LambdaSite.copy();
    site.run();
    return new WeakReference<>(site.getClass());
  }

  @Case
  static void namesOutliveTheirLambda() {
    List<Reference<?>> classes = new ArrayList<>();
    Runnable work = () -> IntStream.range(0, 5).forEach(i -> classes.add(runLambda()));
    try (Environment environment = Environment.of(0, work)) {
      Check.eventually(() -> collectAndSee(classes), "unloading");
      Traces markers = environment.all().of(Marker.class);
      Check.equal(5, markers.count(), "markers");
      for (Trace trace : markers.list()) {
        Check.equal(
            List.of("lambda$run$0", "get", "run"), trace.methodNames().subList(0, 3), "frames");
        Check.contains(trace.frames().get(1).classSignature(), "LLambdaSite$$Lambda");
      }
      Rows rows = environment.profile().rows().ofClass(Marker.class.getName());
      Check.equal(5, rows.under("LambdaSite$$Lambda.get").sum(SampleType.ALLOC_OBJECTS), "markers");
    }
  }

  private static void checkNewVersions(BiConsumer<Class<?>, byte[]> replace) {
    Stock.allowRedefinition();
    Site site = Site.inOwnLoader();
    int first = site.number() % Site.VERSIONS;
    int rounds = 6;
    List<Object> products = new ArrayList<>();
    Runnable work =
        () -> {
          for (int round = 1; round <= rounds; round++) {
            byte[] next = site.classFile((first + round) % Site.VERSIONS);
            products.add(site.make());
            Jit.recompile(site.methods(), round % 2 == 0 ? Jit.C2 : Jit.INTERPRETER);
            products.add(site.make());
            // The method that is running stays the old one, and allocates as the old one.
            products.add(site.make(() -> replace.accept(site.type(), next)));
            if (round % 3 == 0) {
              // Old methods are freed when some class is unloaded.
              Site.hidden();
              System.gc();
            }
          }
        };
    try (Environment environment = Environment.of(0, work)) {
      List<Integer> versions =
          Site.verify(environment.live()).list().stream()
              .map(trace -> Math.floorMod(Site.versionOf(trace.size()) - first, Site.VERSIONS))
              .sorted()
              .toList();
      Check.equal(
          IntStream.range(0, 3 * rounds).mapToObj(i -> i / 3).toList(), versions, "versions");
      Rows rows = Site.verify(environment.profile().rows());
      Check.equal(3L * rounds, rows.sum(SampleType.ALLOC_OBJECTS), "products in the profile");
    }
    Marker.keepUntilHere(products);
  }

  @Case
  static void eachRedefinitionKeepsItsOwnLines() {
    checkNewVersions(Stock::redefine);
  }

  @Case
  static void eachRetransformationKeepsItsOwnLines() {
    checkNewVersions(Stock::retransform);
  }
}
