// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.jit.Jit;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.test.whitebox.code.NMethod;

/** Compiled code comes and goes under the sampler's cache of call sites. */
final class CodeCases {
  private static final List<Method> TRAIL = Jit.methods(Trail.class, "walk", "fork", "zero", "one");

  private CodeCases() {}

  /** Gives a random method of the trail new code, and takes the code from under running frames. */
  static void disturbTrail(Random random) {
    int[] levels = {Jit.INTERPRETER, Jit.C1, Jit.C1_PROFILING, Jit.C2};
    Method method = TRAIL.get(random.nextInt(TRAIL.size()));
    Jit.recompile(List.of(method), levels[random.nextInt(levels.length)]);
    if (random.nextInt(4) == 0) {
      Jit.WHITE_BOX.deoptimizeFrames(false);
    }
  }

  @Case
  static void stacksStayRightInAStormOfDeoptimization() {
    Random random = new Random(2);
    Runnable walk = () -> Trail.walkAll(20);
    Runnable walkAndYield =
        () ->
            Threads.virtual(
                4,
                () ->
                    IntStream.range(0, Trail.CODES)
                        .forEach(code -> Trail.walk(code, Thread::yield)));
    Runnable storm = () -> IntStream.range(0, 20).forEach(i -> disturbTrail(random));
    try (Environment environment = Environment.capable()) {
      // The profile has every stack that was ever sampled, however many samples there were.
      environment.start(2048, 0);
      Threads.amid(List.of(walk, walkAndYield), storm);
      environment.stop();
      Trail.verify(environment.all());
      Check.atLeast(
          Trail.CODES / 2, Trail.verify(environment.profile().rows()).list().size(), "rows");
    }
  }

  /** The sites stay loaded, so only the freeing of the code can tell the sampler to forget it. */
  @Case
  static void codeAtAReusedAddressIsNotTakenForTheOld() {
    Map<Long, Site> siteByAddress = new HashMap<>();
    AtomicInteger reused = new AtomicInteger();
    Map<Integer, Integer> expected = new HashMap<>();
    List<Site> sites = Stream.generate(Site::inOwnLoader).limit(4 * Site.VERSIONS).toList();
    sites.forEach(Site::make);
    // Kept, since after many rounds the list of garbage would have lost the first.
    List<Object> products = new ArrayList<>();
    Random random = new Random(3);
    BooleanSupplier round =
        () -> {
          List<Site> order = new ArrayList<>(sites);
          Collections.shuffle(order, random);
          List<Method> methods = order.stream().flatMap(site -> site.methods().stream()).toList();
          Jit.recompile(methods, Jit.C1);
          for (Site site : order) {
            for (Method method : site.methods()) {
              NMethod code = NMethod.get(method, false);
              Site before = code == null ? null : siteByAddress.put(code.address, site);
              reused.addAndGet(before != null && !before.equals(site) ? 1 : 0);
            }
            products.add(site.make());
            expected.merge(site.number(), 1, Integer::sum);
          }
          Jit.recompile(methods, Jit.INTERPRETER);
          System.gc();
          return reused.get() >= sites.size();
        };
    Traces traces = Environment.sample(0, () -> Check.eventually(round, "reuse of addresses"));
    Map<Integer, Integer> sampled = new HashMap<>();
    for (Trace trace : Site.verify(traces).list()) {
      sampled.merge(Site.numberOf(trace.top().classSignature()), 1, Integer::sum);
    }
    Check.equal(expected, sampled, "products by site");
    Marker.keepUntilHere(products);
  }
}
