// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The JVMTI functions keep each environment's recording apart, and refuse bad calls
 * @requires vm.jvmti
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx128m TestFunctions
 */

import static heapsampler.jvmti.JvmtiException.ILLEGAL_ARGUMENT;
import static heapsampler.jvmti.JvmtiException.MUST_POSSESS_CAPABILITY;
import static heapsampler.jvmti.JvmtiException.NOT_AVAILABLE;
import static heapsampler.jvmti.JvmtiException.NULL_POINTER;
import static heapsampler.jvmti.JvmtiException.UNATTACHED_THREAD;
import static heapsampler.jvmti.JvmtiException.expect;

import com.sun.management.ThreadMXBean;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Estimate;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Result;
import heapsampler.jvmti.Stats;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public class TestFunctions {
  public static void main(String[] args) throws Exception {
    Cases.run(TestFunctions.class, args);
  }

  private static int markers(Environment environment) {
    return environment.all().of(Marker.class).count();
  }

  /** The markers among the samples of a recording at rate 0, after so many more. */
  private static int markersAfter(int count, Environment environment) {
    Marker.waste(count);
    environment.stop();
    return markers(environment);
  }

  private static void checkEmpty(Environment environment) {
    Check.equal(Stats.EMPTY, environment.stats(), "statistics");
    Check.equal(0, environment.all().count(), "samples");
    Check.equal(0, environment.frequentGarbage().count(), "frequent garbage");
  }

  private static void checkEveryFunctionNeedsTheCapability(Environment environment) {
    try (Result result = new Result()) {
      List.<Runnable>of(
              () -> environment.start(0, 0),
              environment::stop,
              () -> environment.getLive(result),
              () -> environment.getGarbage(result),
              () -> environment.getFrequentGarbage(result),
              environment::stats,
              environment::profile)
          .forEach(call -> expect(MUST_POSSESS_CAPABILITY, call));
      Check.that(result.isZeroed(), "a refused call wrote its result");
    }
  }

  @Case
  static void theCapabilityComesAndGoes() {
    try (Environment environment = Environment.withoutCapability()) {
      Check.that(environment.canAddCapability() && !environment.hasCapability(), "at first");
      checkEveryFunctionNeedsTheCapability(environment);
      environment.addCapability();
      Check.that(environment.hasCapability(), "after adding");
      environment.start(0, 0);
      environment.relinquishCapability();
      Check.that(environment.canAddCapability() && !environment.hasCapability(), "at last");
      checkEveryFunctionNeedsTheCapability(environment);
      environment.addCapability();
      checkEmpty(environment);
    }
  }

  @Case
  static void otherCapabilitiesLeaveTheRecordingAlone() {
    try (Environment environment = Environment.started(0)) {
      Marker.waste(10);
      environment.relinquishOtherCapability();
      environment.addCapability();
      Check.equal(15, markersAfter(5, environment), "markers");
    }
  }

  @Case
  static void anEnvironmentThatNeverStartedIsEmpty() {
    try (Environment environment = Environment.capable()) {
      environment.stop();
      Marker.waste(10);
      checkEmpty(environment);
      Check.that(environment.profile().rows().isEmpty(), "the profile has rows");
    }
  }

  @Case
  static void aBadCallChangesNothing() {
    try (Environment environment = Environment.started(0)) {
      Marker.waste(10);
      expect(ILLEGAL_ARGUMENT, () -> environment.start(-1, 0));
      expect(ILLEGAL_ARGUMENT, () -> environment.start(0, -1));
      expect(ILLEGAL_ARGUMENT, () -> environment.start(Integer.MIN_VALUE, Integer.MIN_VALUE));
      expect(NULL_POINTER, () -> environment.getLive(Result.NULL));
      expect(NULL_POINTER, () -> environment.getGarbage(Result.NULL));
      expect(NULL_POINTER, () -> environment.getFrequentGarbage(Result.NULL));
      expect(NULL_POINTER, () -> environment.release(Result.NULL));
      expect(NULL_POINTER, () -> environment.getStats(null));
      expect(NULL_POINTER, () -> environment.getProfile(false, true));
      expect(NULL_POINTER, () -> environment.getProfile(true, false));
      for (int error : environment.callUnattached()) {
        Check.equal(UNATTACHED_THREAD, error, "error on a thread that is not attached");
      }
      Check.equal(15, markersAfter(5, environment), "markers");
    }
  }

  @Case
  static void theLargestArgumentsAreAccepted() {
    try (Environment environment = Environment.capable()) {
      environment.start(0, Integer.MAX_VALUE);
      Marker.waste(1000);
      environment.stop();
      System.gc();
      Check.equal(1000, environment.garbage().of(Marker.class).count(), "garbage");
      environment.start(Integer.MAX_VALUE, 0);
      Marker.waste(1000);
      Check.atMost(2, markers(environment), "markers at a rate of 2 GB");
    }
  }

  @Case
  static void onlyAllocationsBetweenStartAndStopCount() {
    Object[] before = Marker.keep(7);
    try (Environment environment = Environment.of(0, () -> Marker.waste(100))) {
      Stats stopped = environment.stats();
      Marker.waste(50);
      environment.stop();
      Check.equal(100, markers(environment), "markers");
      Check.equal(stopped.samples(), environment.stats().samples(), "samples");
    }
    Marker.keepUntilHere(before);
  }

  @Case
  static void startReachesAThreadThatIsAlreadyAllocating() {
    AtomicInteger round = new AtomicInteger();
    AtomicInteger finished = new AtomicInteger();
    Runnable spin =
        () -> {
          Marker.wasteArrays(1, 0);
          int asked = round.get();
          if (asked > finished.get()) {
            Marker.waste(10);
            finished.set(asked);
          }
          LockSupport.parkNanos(1000);
        };
    Runnable ask =
        () -> {
          int asked = round.incrementAndGet();
          Check.eventually(() -> finished.get() == asked, "the other thread's round");
        };
    Threads.amid(
        List.of(spin),
        () -> {
          for (int i = 0; i < 10; i++) {
            ask.run();
            Check.equal(10, Environment.sample(0, ask).of(Marker.class).count(), "markers");
          }
        });
  }

  @Case
  static void aFailedAllocationIsNoSampleAndSamplingGoesOn() {
    try (Environment environment = Environment.started(0)) {
      try {
        Marker.wasteArrays(1, 1 << 30);
        throw new AssertionError("the heap is too large");
      } catch (OutOfMemoryError expected) {
        Check.equal(100, markersAfter(100, environment), "markers");
      }
      Check.equal(0, environment.all().of(Marker[].class).count(), "arrays");
    }
  }

  @Case
  static void samplingAllocatesNothingOnTheJavaHeap() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long size = Stock.sizeOf(new Marker());
    try (Environment environment = Environment.capable()) {
      long least = Long.MAX_VALUE;
      // The first round links the calls, and any may ask for a compilation. Both allocate.
      for (int round = 0; round < 5; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        environment.start(0, 0);
        Marker.waste(100);
        environment.stop();
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      Check.equal(100 * size, least, "bytes allocated");
    }
  }

  @Case
  static void objectsAreFollowedAfterStop() {
    List<Object> kept = new ArrayList<>();
    try (Environment environment = Environment.of(0, () -> kept.add(Marker.keep(100)))) {
      System.gc();
      Check.equal(100, environment.live().of(Marker.class).count(), "live");
      kept.clear();
      Stock.forceGarbageCollection();
      Check.equal(0, environment.live().of(Marker.class).count(), "live");
      Check.equal(100, environment.garbage().of(Marker.class).count(), "garbage");
    }
  }

  @Case
  static void startClearsTheData() {
    try (Environment environment = Environment.started(0)) {
      Object[] kept = Marker.keep(10);
      Marker.waste(10);
      System.gc();
      environment.start(0, 0);
      Check.equal(3, markersAfter(3, environment), "markers after a start while running");
      environment.start(0, 0);
      Check.equal(4, markersAfter(4, environment), "markers after a start while stopped");
      System.gc();
      Check.equal(4, environment.frequentGarbage().of(Marker.class).count(), "frequent garbage");
      Check.equal(environment.all().count(), environment.stats().samples(), "samples");
      Marker.keepUntilHere(kept);
    }
  }

  @Case
  static void aResultOutlivesItsRecording() {
    List<Consumer<Environment>> endings =
        List.of(
            environment -> environment.start(0, 0),
            Environment::relinquishCapability,
            Environment::close);
    for (Consumer<Environment> ending : endings) {
      Environment environment = Environment.started(0);
      Object[] kept = Marker.keep(20);
      Trail.walkAll(2);
      environment.stop();
      System.gc();
      List<Result> results = List.of(new Result(), new Result(), new Result());
      environment.getLive(results.get(0));
      environment.getGarbage(results.get(1));
      environment.getFrequentGarbage(results.get(2));
      List<Traces> before = results.stream().map(Result::read).toList();
      before.forEach(traces -> Check.atLeast(20, traces.count(), "traces"));

      ending.accept(environment);
      Arrays.fill(kept, null);
      // Another recording takes over whatever memory the first has freed.
      try (Environment other = Environment.of(0, () -> Trail.walkAll(20))) {
        System.gc();
        Check.equal(before, results.stream().map(Result::read).toList(), "results");
        results.forEach(other::release);
      }
      results.forEach(Result::close);
      if (!ending.equals(endings.getLast())) {
        environment.close();
      }
    }
  }

  @Case
  static void releaseZeroesTheResultAndMayBeRepeated() {
    try (Environment environment = Environment.of(0, () -> Marker.sink = new Marker());
        Result result = new Result()) {
      environment.release(result);
      environment.getLive(result);
      Check.atLeast(1, result.count(), "traces");
      environment.release(result);
      Check.that(result.isZeroed(), "not zeroed");
      environment.release(result);
    }
  }

  @Case
  static void twoEnvironmentsDoNotDisturbEachOther() {
    try (Environment first = Environment.started(0)) {
      Marker.waste(1);
      try (Environment second = Environment.started(0)) {
        Marker.waste(10);
        second.start(0, Environment.KEEP_ALL);
        Check.equal(100, markersAfter(100, second), "markers of the second");
        Marker.waste(1000);
      }
      Check.equal(1113, markersAfter(2, first), "markers of the first");
    }
  }

  @Case
  static void eightRecordingsKeepTheirOwnRates() {
    int count = 20_000;
    long size = Stock.sizeOf(new Marker());
    int[] rates = {0, 1, 2, 4, 7, 12, 13, 16};
    List<Environment> eight = IntStream.of(rates).mapToObj(Environment::started).toList();
    try {
      Marker.waste(count);
      eight.forEach(Environment::stop);
      for (int i = 0; i < rates.length; i++) {
        Estimate.ofObjects(count, size, rates[i])
            .check(eight.get(i).all().of(Marker.class).weight(), "objects at rate " + rates[i]);
      }
    } finally {
      eight.forEach(Environment::close);
    }
  }

  @Case
  static void theNinthRecordingWaitsForAClose() {
    int rate = 1 << 20;
    List<Environment> all = Stream.generate(Environment::capable).limit(11).toList();
    try (Recording command = Recording.start("")) {
      all.subList(0, 7).forEach(environment -> environment.start(rate, 0));
      expect(NOT_AVAILABLE, () -> all.get(7).start(rate, 0));
      checkEmpty(all.get(7));
      Commands.checkRefused(() -> Recording.start("ninth", ""), IllegalStateException.class);

      all.get(0).start(rate, 0);
      all.get(0).stop();
      command.stop();
      expect(NOT_AVAILABLE, () -> all.get(7).start(rate, 0));

      all.get(1).relinquishCapability();
      all.get(7).start(rate, 0);
      expect(NOT_AVAILABLE, () -> all.get(8).start(rate, 0));
    } finally {
      all.subList(2, 8).forEach(Environment::close);
    }
    all.subList(8, 11).forEach(environment -> environment.start(rate, 0));
    Check.equal(4, Commands.status().recordings().size(), "recordings");
    all.subList(0, 2).forEach(Environment::close);
    all.subList(8, 11).forEach(Environment::close);
    Check.equal(List.of(), Commands.status().names(), "recordings");
  }

  @Case
  static void jcmdMayReadAnAgentsRecordingButNotControlIt() {
    try (Environment environment = Environment.of(0, () -> Marker.waste(25))) {
      Recording recording = new Recording(Commands.status().names().getFirst());
      Check.matches("jvmti-\\d+", recording.name());
      Rows rows = recording.peek().rows().ofClass(Marker.class.getName());
      Check.equal(25, rows.sum(SampleType.ALLOC_OBJECTS), "markers");
      Commands.checkRefused(recording::stop, RuntimeException.class, recording.name());
      Commands.checkRefused(recording::close, RuntimeException.class, recording.name());
      Commands.checkRefused(
          () -> Recording.start(recording.name(), ""), RuntimeException.class, "jvmti-");
      Check.equal(25, markers(environment), "markers");
    }
  }
}
