// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.NativeMemory;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * One JVM of the soak. In each round, some threads do random work while others start, stop, read
 * and close recordings at random, and check every stack that they read. Between rounds all
 * recordings are closed, and the sampler's memory must be back where it was.
 */
public final class Soak {
  private static final Duration ROUND = Duration.ofSeconds(10);

  /** What other threads may hold for a moment, and what the JVM's own threads keep for good. */
  private static final long SLACK = 256 * 1024;

  private final Map<String, LongAdder> counts = new ConcurrentSkipListMap<>();
  private final Random seeds;

  private Soak(long seed) {
    seeds = new Random(seed);
  }

  public static void main(String[] args) {
    Soak soak = new Soak(Long.parseLong(args[1]));
    Instant end = Instant.now().plusSeconds(Long.parseLong(args[0]));
    Stock.allowRedefinition();
    long baseline = soak.round();
    while (Instant.now().isBefore(end)) {
      Check.atMost(baseline + SLACK, soak.round(), "native memory with no recording");
    }
    System.out.println(soak.counts);
  }

  /** Returns the native memory that the sampler and its readers hold afterwards. */
  private long round() {
    Instant end = Instant.now().plus(ROUND);
    try (SoakControls controls = new SoakControls()) {
      Threads.amid(
          List.of(
              randomly(SoakWork.ALLOCATING),
              randomly(SoakWork.ALLOCATING),
              randomly(SoakNative.WORK),
              randomly(SoakWork.DISTURBING),
              randomly(controls.actions()),
              randomly(controls.actions()),
              randomly(controls.actions())),
          () -> Check.eventually(() -> Instant.now().isAfter(end), "the end of the round"));
    }
    System.gc();
    Check.equal(List.of(), Commands.status().names(), "recordings");
    long sampler = NativeMemory.ofSampler();
    long readers = NativeMemory.of("Serviceability");
    System.out.println(Instant.now() + " sampler " + sampler + ", serviceability " + readers);
    return sampler + readers;
  }

  private Runnable randomly(Map<String, Consumer<Random>> actions) {
    Random random = new Random(seeds.nextLong());
    List<String> names = actions.keySet().stream().sorted().toList();
    return () -> {
      String name = names.get(random.nextInt(names.size()));
      actions.get(name).accept(random);
      counts.computeIfAbsent(name, key -> new LongAdder()).increment();
    };
  }
}
