// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.bench.probe.CpuClock;
import org.heapsampler.bench.probe.Threads;

/** What recordings of other threads, with {@code onlythread} at rate 0, add to an allocation. */
final class BystanderSection implements Section {
  private static final String PLATFORM = "platform";
  private static final String VIRTUAL = "virtual";
  private static final String ALONE = " alone";

  @Override
  public String name() {
    return "bystander";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Collector collector : Collector.values()) {
      // With one carrier, the virtual bystander runs where the sampled virtual thread has run.
      List<String> options =
          collector.quietOptions(
              512, "-XX:+AlwaysPreTouch", "-Djdk.virtualThreadScheduler.parallelism=1");
      Readings readings = bench.probe(options, Probe.class, bench.repetitions(12));
      for (String kind : List.of(PLATFORM, VIRTUAL)) {
        Estimate added = readings.estimate(kind);
        String usual = Estimate.exactly(readings.estimate(kind + ALONE).value()).format("ns");
        bench
            .report()
            .holds(
                "Added to another " + kind + " thread's allocation by `onlythread`, " + collector,
                added.format("ns") + " on " + usual,
                "within the noise",
                added.value() <= added.margin());
      }
    }
  }

  static final class Probe {
    /** Few enough for the heap, so that no collection runs during a round. */
    private static final int ALLOCATIONS = 8_000_000;

    private static final int RING = 1024;

    private final CpuClock clock = new CpuClock();
    private final Thread sampledPlatform = idle(Thread.ofPlatform().daemon());
    private final Thread sampledVirtual = idle(Thread.ofVirtual());

    private Probe() throws IOException, InterruptedException {}

    public static void main(String[] arguments) throws Exception {
      Probe probe = new Probe();
      int pairs = Integer.parseInt(arguments[0]);
      probe.compare(PLATFORM, Thread.ofPlatform().factory(), pairs);
      probe.compare(VIRTUAL, Thread.ofVirtual().factory(), pairs);
    }

    /** The order within a pair alternates, so that a drift of the machine cancels. */
    private void compare(String kind, ThreadFactory bystanders, int pairs) throws Exception {
      nanosEach(bystanders);
      nanosEachBesideRecordings(bystanders);
      for (int pair = 0; pair < pairs; pair++) {
        double alone;
        double beside;
        if (pair % 2 == 0) {
          alone = nanosEach(bystanders);
          beside = nanosEachBesideRecordings(bystanders);
        } else {
          beside = nanosEachBesideRecordings(bystanders);
          alone = nanosEach(bystanders);
        }
        Readings.emit(kind + ALONE, alone);
        Readings.emit(kind, beside - alone);
      }
    }

    private double nanosEachBesideRecordings(ThreadFactory bystanders) throws Exception {
      try (Recording _ = recordOnly(sampledPlatform);
          Recording _ = recordOnly(sampledVirtual)) {
        // Carriers keep watch until the sampled virtual thread has run, as a test's own has.
        LockSupport.unpark(sampledVirtual);
        Thread.sleep(5);
        return nanosEach(bystanders);
      }
    }

    private double nanosEach(ThreadFactory bystanders) throws Exception {
      System.gc();
      long start = clock.nanosWithoutCompilers();
      Threads.run(bystanders, 1, Probe::allocate);
      return (double) (clock.nanosWithoutCompilers() - start) / ALLOCATIONS;
    }

    private static void allocate() {
      Object[] ring = new Object[RING];
      try {
        for (int i = 0; i < ALLOCATIONS; i++) {
          ring[i % RING] = new int[2];
        }
      } finally {
        Reference.reachabilityFence(ring);
      }
    }

    private static Recording recordOnly(Thread thread) {
      return HeapSampler.inThisJvm()
          .start(RecordingOptions.defaults().rate(0).onlyThread(thread.threadId()));
    }

    private static Thread idle(Thread.Builder builder) throws InterruptedException {
      CountDownLatch started = new CountDownLatch(1);
      Thread thread =
          builder.start(
              () -> {
                started.countDown();
                while (true) {
                  LockSupport.park();
                }
              });
      started.await();
      return thread;
    }
  }
}
