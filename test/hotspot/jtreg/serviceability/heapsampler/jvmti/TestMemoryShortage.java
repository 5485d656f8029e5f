// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary At the memory limit, and when native memory runs out, samples are counted and the JVM lives on
 * @requires vm.jvmti
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native TestMemoryShortage
 */

import static heapsampler.jvmti.JvmtiException.OUT_OF_MEMORY;
import static heapsampler.jvmti.JvmtiException.tolerate;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Estimate;
import heapsampler.Fields;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Launch;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Stats;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

public class TestMemoryShortage {
  public static void main(String[] args) throws Exception {
    Cases.run(TestMemoryShortage.class, args);
  }

  /** Allocates at the end of a stack that no other number gives. */
  @SuppressWarnings("DuplicateBranches")
  private static Object branch(int number) {
    if (number <= 1) {
      return new Marker();
    }
    if (number % 2 == 0) {
      return branch(number / 2);
    }
    return branch(number / 2);
  }

  private static Object[] keepOnManyStacks(int count) {
    Object[] kept = new Object[count];
    Arrays.setAll(kept, TestMemoryShortage::branch);
    return kept;
  }

  private static void checkCountsAddUp(Environment environment, int allocated) {
    Stats stats = environment.stats();
    Fields status = Commands.status().recordings().getFirst();
    System.out.println(status.lines());
    Check.atLeast(allocated, stats.samples(), "sample_count");
    Check.equal(
        stats.samples(),
        Stream.of("live", "collected", "dropped")
            .mapToLong(fate -> status.number(fate + "_samples"))
            .sum(),
        "the sum of the fates");
    Check.atLeast(1, status.number("dropped_samples"), "dropped samples");
  }

  static final class AtTheLimit {
    public static void main(String[] args) {
      int count = 1_000_000;
      List<Object> kept = new ArrayList<>();
      try (Environment environment = Environment.capable()) {
        environment.start(0, 0);
        kept.add(keepOnManyStacks(count));
        environment.stop();
        System.gc();
        checkCountsAddUp(environment, count);
        Traces live = environment.live().of(Marker.class);
        long rate = Commands.status().recordings().getFirst().number("follow_rate");
        Estimate.ofObjects(count, Stock.sizeOf(new Marker()), rate).check(live.weight(), "live");
        for (Trace trace : live.list()) {
          Check.equal("branch", trace.top().methodName(), "the innermost frame");
        }
      }
      Marker.keepUntilHere(kept);
    }
  }

  /** No lane ever fills, since a reader or a collection empties it first. */
  static final class EmptiedEarly {
    public static void main(String[] args) {
      int rounds = 20_000;
      int perRound = 50;
      List<Object> kept = new ArrayList<>(rounds);
      try (Environment environment = Environment.capable()) {
        environment.start(0, 0);
        for (int i = 0; i < rounds; i++) {
          kept.add(Marker.keep(perRound));
          environment.stats();
        }
        environment.stop();
        long rate = Commands.status().recordings().getFirst().number("follow_rate");
        Estimate.ofObjects((long) rounds * perRound, Stock.sizeOf(new Marker()), rate)
            .check(environment.live().of(Marker.class).weight(), "live");
      }
      Marker.keepUntilHere(kept);
    }
  }

  /** Each recording starts when those before it have taken all the memory that they can get. */
  static final class Latecomers {
    private static void fill(Environment environment, List<Object> kept) {
      environment.start(0, 0);
      kept.add(keepOnManyStacks(60_000));
      environment.stop();
      Traces live = environment.live();
      Traces located = live.of(Marker.class).where(t -> t.methodNames().contains("branch"));
      System.out.println(located.count() + " of " + live.count() + " samples have their site");
      Check.atLeast(live.count() / 2 + 1, located.count(), "samples with their class and method");
    }

    public static void main(String[] args) {
      List<Object> kept = new ArrayList<>();
      List<Environment> environments =
          Stream.generate(Environment::capable).limit(Integer.parseInt(args[0])).toList();
      environments.forEach(environment -> fill(environment, kept));
      fill(environments.getLast(), kept);
      Check.that(Environment.capable().profile().rows().isEmpty(), "an unused profile has rows");
    }
  }

  @Case
  static void recordingsStartAndRestartAtTheMemoryLimit() {
    Launch.succeeds(List.of("-XX:HeapSamplingMaxMemory=5m", Latecomers.class.getName(), "8"));
    Launch.succeeds(List.of("-XX:HeapSamplingMaxMemory=1m", Latecomers.class.getName(), "1"));
  }

  @Case
  static void weightsRiseAtTheMemoryLimit() {
    Launch.succeeds(List.of("-XX:HeapSamplingMaxMemory=12m", AtTheLimit.class.getName()));
  }

  @Case
  static void weightsAlsoRiseWhenNoLaneFills() {
    Launch.succeeds(List.of("-XX:HeapSamplingMaxMemory=12m", EmptiedEarly.class.getName()));
  }

  static final class WithoutNativeMemory {
    public static void main(String[] args) {
      int count = 40_000;
      Commands.status();
      try (Environment environment = Environment.capable()) {
        for (int round = 0; round < 2; round++) {
          if (!tolerate(OUT_OF_MEMORY, () -> environment.start(0, Environment.KEEP_ALL))) {
            System.out.println("start refused");
            continue;
          }
          Trail.walkAll(1);
          Object[] kept = keepOnManyStacks(count);
          Threads.platform(4, () -> Trail.walkAll(1));
          environment.stop();
          System.gc();
          checkCountsAddUp(environment, count);
          tolerate(OUT_OF_MEMORY, environment::live);
          tolerate(OUT_OF_MEMORY, environment::profile);
          Marker.keepUntilHere(kept);
          kept = null;
          System.gc();
          tolerate(OUT_OF_MEMORY, environment::garbage);
          tolerate(OUT_OF_MEMORY, environment::frequentGarbage);
          System.out.println("sampled");
        }
      }
    }
  }

  /** Each limit makes another of the sampler's allocations the first to fail. */
  @Case
  static void theJvmOutlivesAShortageOfNativeMemory() {
    List<String> limits = List.of("16k", "200k", "700k", "2m");
    String output = "";
    for (String limit : limits) {
      output =
          Launch.succeeds(
              List.of(
                  "-XX:NativeMemoryTracking=summary",
                  "-XX:+UnlockDiagnosticVMOptions",
                  "-XX:MallocLimit=heapsampler:" + limit + ":oom",
                  "-Xlog:nmt=off",
                  WithoutNativeMemory.class.getName()));
    }
    Check.contains(output, "sampled");
    Check.lacks(output, "start refused");
  }
}
