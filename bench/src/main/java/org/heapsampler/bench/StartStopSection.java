// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.profilers.SamplerSession;

/** How long starting and stopping take in a JVM with many threads. */
final class StartStopSection implements Section {
  private static final int THREADS = 1000;
  private static final String MILLIS = "millis";

  @Override
  public String name() {
    return "start-stop";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Readings readings = bench.probe(List.of("-XX:+UseG1GC"), Probe.class, bench.repetitions(30));
    bench
        .report()
        .atMost("Start and stop together, 1,000 threads", readings.estimate(MILLIS), 20, "ms");
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws InterruptedException {
      CountDownLatch started = new CountDownLatch(THREADS);
      AtomicReference<byte[]> sink = new AtomicReference<>();
      for (int i = 0; i < THREADS; i++) {
        Thread.ofPlatform().daemon().start(() -> serve(started, sink));
      }
      started.await();
      // The first use of the API starts the JDK's MBean server, which is not the sampler's time.
      HeapSampler.inThisJvm();
      for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
        long before = System.nanoTime();
        try (SamplerSession session = new SamplerSession(SamplerSession.DEFAULT_RATE)) {
          double start = (System.nanoTime() - before) / 1e6;
          Thread.sleep(50);
          Readings.emit(MILLIS, start + Stopwatch.millis(session::stop));
        }
      }
    }

    /** As a server's thread does: mostly waits, and allocates when it wakes. */
    private static void serve(CountDownLatch started, AtomicReference<byte[]> sink) {
      started.countDown();
      while (true) {
        sink.set(new byte[1024]);
        LockSupport.parkNanos(100_000_000);
      }
    }
  }
}
