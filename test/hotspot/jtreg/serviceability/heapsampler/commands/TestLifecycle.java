// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Recordings start, stop, restart and close as the commands say
 * @requires vm.compiler2.enabled & vm.compMode != "Xcomp"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Threads
 * @run main/othervm -Xmx256m -XX:NativeMemoryTracking=summary TestLifecycle
 */

import static heapsampler.Commands.checkRefused;
import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Estimate;
import heapsampler.Fields;
import heapsampler.NativeMemory;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.jvmti.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

public class TestLifecycle {
  private static final int SIZE = 256;

  static Object kept;
  private static volatile boolean started;

  public static void main(String[] args) throws Exception {
    Cases.run(TestLifecycle.class, args);
  }

  private static long allocated(Recording recording) {
    return Allocate.rows(recording.peek()).sum(ALLOC_OBJECTS);
  }

  @Case
  static void commandsSayWhatTheyDidAndHaveDefaults() {
    Check.contains(Commands.start(""), "Started recording \"default\".");
    Fields status = Commands.status().recording("default");
    Check.equal("running", status.text("state"), "state");
    Check.equal(512 * 1024, status.number("rate"), "rate");
    Check.equal(1024, status.number("depth"), "depth");
    Check.equal("false", status.text("threads"), "threads");
    Check.that(!status.has("file"), "a recording without file= has a file");
    Check.equal(64 << 20, Commands.status().sampler().number("memory_limit"), "memory limit");
    Check.contains(Commands.stop(""), "Stopped recording \"default\".");
    Check.equal("stopped", Commands.status().recording("default").text("state"), "state");
    Check.contains(Commands.close(""), "Closed recording \"default\".");
    Check.equal(List.of(), Commands.status().names(), "recordings");
    Check.equal(0, Commands.status().sampler().number("recordings"), "recordings");
  }

  @Case
  static void helpNamesEveryOption() {
    String start = Commands.invoke("help", "HeapSampler.start");
    Check.contains(start, "name", "rate", "depth", "threads", "delay", "duration", "file");
    Check.contains(start, "exitgc", "paths", "interval", "keep");
    Check.contains(Commands.invoke("help", "HeapSampler.dump"), "file", "gc", "pathslimit");
  }

  @Case
  static void unknownNameIsRefused() {
    checkRefused(() -> Commands.dump("name=nobody"), IllegalArgumentException.class, "nobody");
    checkRefused(() -> Commands.stop("name=nobody"), IllegalArgumentException.class, "nobody");
    checkRefused(() -> Commands.close("name=nobody"), IllegalArgumentException.class, "nobody");
  }

  @Case
  static void runningNameIsRefusedAndKeepsItsData() {
    try (Recording recording = Recording.start("twice", "rate=0")) {
      Allocate.garbage(10, SIZE);
      checkRefused(() -> Commands.start("name=twice"), IllegalStateException.class, "twice");
      Check.equal(0, recording.status().number("rate"), "rate");
      Check.equal(10, allocated(recording), "arrays");
    }
  }

  @Case
  static void stoppedNameRestartsEmpty() {
    try (Recording recording = Recording.of("rate=0", () -> Allocate.garbage(10, SIZE))) {
      String firstId = recording.status().text("recording_id");
      Recording.start("rate=1m");
      Check.equal(0, allocated(recording), "arrays");
      Check.equal(1 << 20, recording.status().number("rate"), "rate");
      Check.that(!firstId.equals(recording.status().text("recording_id")), "the id was reused");
    }
  }

  @Case
  static void refusedRestartLosesNothing() {
    try (Recording recording = Recording.of("rate=0", () -> Allocate.garbage(10, SIZE))) {
      checkRefused(() -> Recording.start("rate=fast"), IllegalArgumentException.class, "rate");
      Check.equal(10, allocated(recording), "arrays");
    }
  }

  @Case
  static void stopEndsSamplingButNotFollowing() {
    try (Recording recording = Recording.of("rate=0", () -> kept = Allocate.arrays(10, SIZE))) {
      Allocate.garbage(10, SIZE);
      recording.stop();
      Check.equal(10, Allocate.rows(recording.dump()).sum(INUSE_OBJECTS), "kept arrays");
      kept = null;
      Check.equal(0, Allocate.rows(recording.dump()).sum(INUSE_OBJECTS), "dropped arrays");
      Check.equal(10, allocated(recording), "arrays");
      Fields status = recording.status();
      Check.atLeast(10, status.number("collected_samples"), "collected samples");
      Check.equal(
          status.number("samples"),
          status.number("live_samples") + status.number("collected_samples"),
          "live and collected samples");
    }
  }

  @Case
  static void eightRecordingsKeepTheirOwnRatesAndNinthIsRefused() {
    int count = 400_000;
    List<Recording> recordings = new ArrayList<>();
    try {
      for (int i = 1; i <= 8; i++) {
        recordings.add(Recording.start("r" + i, "rate=" + (2000 + 200 * i)));
      }
      checkRefused(() -> Commands.start("name=ninth"), IllegalStateException.class, "8");
      Allocate.garbage(count, SIZE);
      recordings.forEach(Recording::stop);
      for (int i = 1; i <= 8; i++) {
        Profile profile = recordings.get(i - 1).peek();
        Check.equal(2000 + 200 * i, profile.period(), "period");
        Estimate.ofObjects(count, SIZE, profile.period())
            .check(Allocate.rows(profile), ALLOC_OBJECTS, "recording " + i);
      }
      Commands.start("name=r8");
    } finally {
      recordings.forEach(Recording::close);
    }
  }

  /** The threads sit in half-used TLABs at the start; some spin, the others are parked. */
  @Case
  static void startTakesEffectAtOnceOnEveryThread() throws InterruptedException {
    int threadCount = 6;
    CountDownLatch warm = new CountDownLatch(threadCount);
    CountDownLatch go = new CountDownLatch(1);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < threadCount; i++) {
      boolean spins = i == 0;
      Thread.Builder builder = i < 4 ? Thread.ofPlatform() : Thread.ofVirtual();
      threads.add(builder.start(() -> allocateAroundStart(warm, go, spins)));
    }
    warm.await();
    try (Recording recording = Recording.start("rate=0")) {
      started = true;
      go.countDown();
      for (Thread thread : threads) {
        thread.join();
      }
      Check.equal(3L * threadCount, allocated(recording), "arrays");
    }
  }

  private static void allocateAroundStart(CountDownLatch warm, CountDownLatch go, boolean spins) {
    Allocate.garbage(20_000, SIZE);
    warm.countDown();
    while (spins && !started) {
      Thread.onSpinWait();
    }
    try {
      go.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    Allocate.garbage(3, SIZE);
  }

  /**
   * Each thread allocates one array for each recording, so its first distance decides all: bytes
   * counted from before the start, or a first sample taken early or late, would show.
   */
  @Case
  static void earlierAllocationDoesNotBiasTheFirstSample() {
    int threads = 100;
    int rounds = 16;
    int size = 8 * 1024;
    Phaser step = new Phaser(threads + 1);
    for (int i = 0; i < threads; i++) {
      int earlier = i;
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                for (int round = 0; round < rounds; round++) {
                  Allocate.garbage(earlier, SIZE);
                  step.arriveAndAwaitAdvance();
                  step.arriveAndAwaitAdvance();
                  Allocate.garbage(1, size);
                  step.arriveAndAwaitAdvance();
                }
              });
    }
    long bytes = 0;
    for (int round = 0; round < rounds; round++) {
      step.arriveAndAwaitAdvance();
      List<Recording> all =
          IntStream.range(0, 8).mapToObj(i -> Recording.start("r" + i, "rate=" + size)).toList();
      step.arriveAndAwaitAdvance();
      step.arriveAndAwaitAdvance();
      for (Recording recording : all) {
        bytes += Allocate.rows(recording.peek(), size).sum(ALLOC_SPACE);
        recording.close();
      }
    }
    Estimate.ofBytes(8L * threads * rounds, size, size).check((double) bytes, "first arrays");
  }

  @Case
  static void onlyThreadIgnoresAllOtherThreads() throws InterruptedException {
    for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      Thread chosen = builder.unstarted(() -> Allocate.garbage(3, SIZE));
      try (Recording recording = Recording.start("rate=0 onlythread=" + chosen.threadId())) {
        chosen.start();
        Allocate.garbage(10, SIZE);
        chosen.join();
        Check.equal(3, allocated(recording), "arrays");
      }
    }
  }

  /**
   * The carriers take no samples while they run others, and must learn when the chosen one is back.
   */
  @Case
  @SuppressWarnings("ThreadPriorityCheck") // A yield is the quickest way to change carriers.
  static void onlyThreadFollowsAVirtualThreadAmongOthers() {
    int turns = 2000;
    Runnable takeTurns =
        () -> {
          for (int i = 0; i < turns; i++) {
            Allocate.garbage(1, SIZE);
            Thread.yield();
          }
        };
    Thread chosen = Thread.ofVirtual().unstarted(takeTurns);
    try (Recording recording = Recording.start("rate=0 onlythread=" + chosen.threadId())) {
      Threads.virtual(4, takeTurns);
      chosen.start();
      Threads.virtual(8, takeTurns);
      Check.eventually(() -> !chosen.isAlive(), "the end of the chosen thread");
      Check.equal(turns, allocated(recording), "arrays");
    }
  }

  /** Allocates nothing. The JVM makes the string when it queues the loop for C2. */
  private static final class Hot {
    static int loop(int rounds) {
      int sum = 0;
      for (int i = 0; i < rounds; i++) {
        sum += i;
      }
      return sum;
    }

    @Override
    public String toString() {
      return "a constant that nothing has resolved";
    }
  }

  @Case
  static void jitFalseLeavesOutWhatARequestToCompileAllocates() {
    Hot.loop(0);
    try (Recording all = Recording.start("all", "rate=0 depth=1");
        Recording own = Recording.start("own", "rate=0 depth=1 jit=false")) {
      Check.eventually(
          () -> {
            Allocate.sink = Hot.loop(1_000_000);
            return !all.peek().rows().at("loop").isEmpty();
          },
          "a request to compile");
      Check.equal(0, own.peek().rows().at("loop").sum(ALLOC_OBJECTS), "objects");
    }
  }

  @Case
  static void delayPostponesSampling() {
    Check.contains(Commands.start("name=later rate=0 delay=1h"), "starts in");
    try (Recording recording = new Recording("later")) {
      Allocate.garbage(10, SIZE);
      Check.equal("delayed", recording.status().text("state"), "state");
      Check.that(recording.peek().rows().isEmpty(), "samples before the delay ended");
      checkRefused(() -> Commands.start("name=later"), IllegalStateException.class, "later");
      recording.stop();
      Check.equal("stopped", recording.status().text("state"), "state");
    }
  }

  @Case
  static void samplingBeginsWhenTheDelayEnds() {
    long before = System.nanoTime();
    try (Recording recording = Recording.start("rate=1k delay=200ms")) {
      recording.awaitState("running");
      Check.atLeast(195_000_000, System.nanoTime() - before, "nanoseconds until running");
      Allocate.garbage(10, 64 * 1024);
      Check.equal(10, allocated(recording), "arrays");
    }
  }

  @Case
  static void durationCountsFromTheEndOfTheDelay() {
    long before = System.nanoTime();
    try (Recording recording = Recording.start("rate=1k delay=150ms duration=0.1s")) {
      recording.awaitState("stopped");
      long millis = (System.nanoTime() - before) / 1_000_000;
      Check.atLeast(245, millis, "milliseconds until stopped");
      Check.between(95, millis - 145, recording.status().number("sampling_millis"), "sampling");
      Allocate.garbage(10, 64 * 1024);
      Check.equal(0, allocated(recording), "arrays");
    }
  }

  @Case
  static void timersOfAnEarlierStartLeaveTheNextAlone() {
    Recording.start("duration=100ms").close();
    Recording.start("stopped", "delay=100ms").stop();
    try (Recording stopped = new Recording("stopped");
        Recording next = Recording.start("");
        Recording clock = Recording.start("clock", "duration=200ms")) {
      clock.awaitState("stopped");
      Check.equal("running", next.status().text("state"), "state of the next recording");
      Check.equal("stopped", stopped.status().text("state"), "state of the stopped recording");
    }
  }

  @Case
  static void nativeMemoryTrackingShowsTheSamples() {
    int count = 100_000;
    try (Recording recording = Recording.of("rate=0", () -> kept = Allocate.arrays(count, 16))) {
      Check.atLeast(count, recording.status().number("live_samples"), "live samples");
      Check.atLeast(16L * count, NativeMemory.ofSampler(), "bytes under the tag");
      Check.atLeast(16L * count, Commands.status().sampler().number("memory_used"), "memory_used");
    }
    kept = null;
  }
}
