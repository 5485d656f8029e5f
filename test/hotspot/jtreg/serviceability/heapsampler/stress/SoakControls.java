// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.jvmti.JvmtiException.NONE;
import static heapsampler.jvmti.JvmtiException.NOT_AVAILABLE;
import static heapsampler.jvmti.JvmtiException.OUT_OF_MEMORY;
import static heapsampler.jvmti.JvmtiException.errorOf;
import static heapsampler.jvmti.JvmtiException.tolerate;

import heapsampler.Census;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Fields;
import heapsampler.Heap;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the sampler's users do in the soak. Several threads share these names and environments, and
 * together want more recordings than there may be.
 */
final class SoakControls implements AutoCloseable {
  private static final int NAMES = 5;

  /** A trace has no mark for a stack that was folded at the memory limit. */
  private static final int MOST_FOLDED_FRAMES = 16;

  private static final int[] RATES = {0, 512, 4096, 32_768, 32_768, 524_288, 524_288};

  private static final Object[] COUNTED = Stream.generate(() -> new byte[8]).limit(5000).toArray();

  private final List<Environment> shared = Stream.generate(Environment::capable).limit(3).toList();

  Map<String, Consumer<Random>> actions() {
    return Map.ofEntries(
        Map.entry("start", random -> unlessRefused(() -> start("heap", random))),
        Map.entry("start native", random -> unlessRefused(() -> start("native", random))),
        Map.entry(
            "native life", random -> unlessRefused(() -> SoakNative.leaveNoFalseLeak(random))),
        Map.entry("start census", random -> unlessRefused(() -> startCensus(random))),
        Map.entry("stop", random -> unlessRefused(named(random)::stop)),
        Map.entry("close", random -> unlessRefused(named(random)::close)),
        Map.entry("dump", random -> unlessRefused(() -> dump(random))),
        Map.entry("census", random -> countOwnArrays()),
        Map.entry("status", random -> checkLimit()),
        Map.entry(
            "agent start", random -> start(shared(random), rate(random), random.nextInt(1000))),
        Map.entry("agent stop", random -> shared(random).stop()),
        Map.entry("agent read", random -> read(shared(random), random)),
        Map.entry("agent life", SoakControls::followSurvivors),
        Map.entry("pause", random -> LockSupport.parkNanos(random.nextInt(300_000_000))));
  }

  private Environment shared(Random random) {
    return shared.get(random.nextInt(shared.size()));
  }

  private static Recording named(Random random) {
    return new Recording("soak" + random.nextInt(NAMES));
  }

  private static int rate(Random random) {
    return RATES[random.nextInt(RATES.length)];
  }

  /**
   * Another thread may just have closed the name, given it to any kind, or taken the last place.
   */
  private static void unlessRefused(Runnable command) {
    try {
      command.run();
    } catch (Commands.Refused e) {
      boolean otherRecording =
          e.getCause() instanceof IllegalArgumentException
              && (e.getMessage().contains("\"soak") || e.getMessage().contains("to event=native"));
      if (!otherRecording && !(e.getCause() instanceof IllegalStateException)) {
        throw e;
      }
    }
  }

  private static void start(String event, Random random) {
    String name = named(random).name();
    List<String> extras =
        List.of(
            "",
            "threads=true",
            "depth=20",
            "delay=20ms",
            "duration=100ms",
            "interval=500ms file=" + name + "-%t.pb.gz keep=2");
    String extra = extras.get(random.nextInt(extras.size()));
    Recording.start(name, "event=" + event + " rate=" + rate(random) + " " + extra);
  }

  private static void startCensus(Random random) {
    String options = " event=census interval=700ms duration=2s keep=1 file=census.pb.gz";
    Commands.start("name=census" + random.nextInt(2) + options);
  }

  /** False if the other recordings have taken all the places or all the memory. */
  private static boolean start(Environment environment, int rate, int maxStorage) {
    int error = errorOf(() -> environment.start(rate, maxStorage));
    Check.that(List.of(NONE, NOT_AVAILABLE, OUT_OF_MEMORY).contains(error), "error " + error);
    return error == NONE;
  }

  private static void dump(Random random) {
    List<String> options =
        List.of(
            "gc=false", "gc=false", "gc=true", "paths=true", "gc=false paths=true pathslimit=20ms");
    // A native recording refuses all but the first two.
    Profile profile = named(random).dump(options.get(random.nextInt(options.size())));
    if (profile.comments().text("event").equals("native")) {
      SoakNative.verify(profile);
    } else {
      verify(profile);
    }
  }

  private static void countOwnArrays() {
    Rows counted = Census.take().rows().heldBy("SoakControls.COUNTED").ofClass("byte[]");
    Check.equal(COUNTED.length, counted.sum(SampleType.INUSE_OBJECTS), "arrays in a census");
  }

  private static void read(Environment environment, Random random) {
    switch (random.nextInt(4)) {
      case 0 -> verify(environment.live());
      case 1 -> verify(environment.garbage());
      case 2 -> verify(environment.frequentGarbage());
      default -> tolerate(OUT_OF_MEMORY, () -> verify(environment.profile()));
    }
  }

  private static void verify(Profile profile) {
    Trail.verify(profile.rows());
    Site.verify(profile.rows());
  }

  private static void verify(Traces traces) {
    Traces whole = traces.where(trace -> trace.frames().size() > MOST_FOLDED_FRAMES);
    Trail.verify(whole);
    Site.verify(whole);
  }

  private static void checkLimit() {
    Fields sampler = Commands.status().sampler();
    Check.atMost(sampler.number("memory_limit"), sampler.number("memory_used"), "memory_used");
  }

  /** The memory limit may drop any sample, but none may have the wrong fate. */
  private static void followSurvivors(Random random) {
    try (Environment environment = Environment.capable()) {
      if (!start(environment, 1024, 2000)) {
        return;
      }
      Survivors survivors = new Survivors();
      survivors.allocate();
      environment.stop();
      survivors.dropSome(random);
      Survivors.churn(random.nextInt(30));
      if (random.nextInt(3) == 0) {
        Heap.collect();
        Set<Long> live = survivors.sizesIn(environment.live());
        Check.that(survivors.keptSizes().containsAll(live), "a dead object is followed");
      }
      Set<Long> garbage = survivors.sizesIn(environment.garbage());
      Check.that(Collections.disjoint(garbage, survivors.keptSizes()), "a kept object is garbage");
    }
  }

  @Override
  public void close() {
    shared.forEach(Environment::close);
    Commands.status().names().forEach(name -> new Recording(name).close());
  }
}
