// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Traces, garbage lists, statistics and the profile tell what was allocated and collected
 * @requires vm.jvmti & vm.gc.Serial
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m -Xmn128m -XX:+UseSerialGC TestTraces
 */

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Profile;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jvmti.CallFrame;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Stats;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The young generation is large enough that only the cases themselves cause collections. */
public class TestTraces {
  public static void main(String[] args) throws Exception {
    Cases.run(TestTraces.class, args);
  }

  @Case
  static void aTraceDescribesItsAllocation() {
    long before = Stock.time();
    Traces traces = Environment.sample(0, () -> Marker.sink = new Marker[33]);
    long after = Stock.time();
    Trace trace = traces.of(Marker[].class).only();
    Check.equal(Stock.sizeOf(Marker.sink), trace.size(), "size");
    Check.equal(Thread.currentThread().threadId(), trace.threadId(), "thread_id");
    Check.equal(Jni.currentEnv(), trace.envId(), "env_id");
    Check.that(trace.weight() == 1, "weight " + trace.weight());
    Check.equal("LTestTraces;", trace.top().classSignature(), "class_signature");
    Check.equal("()V", trace.top().methodSignature(), "method_signature");
    Check.equal("TestTraces.java", trace.top().sourceFile(), "source_file");
    // The sampler's clock may lag, but not behind the start.
    Check.between(before, after, trace.allocationTime(), "time");
  }

  @Case
  static void eachThreadHasItsOwnIdentity() {
    Map<Long, Long> envs = new ConcurrentHashMap<>();
    Phaser allAlive = new Phaser(4);
    Runnable allocate =
        () -> {
          envs.put(Thread.currentThread().threadId(), Jni.currentEnv());
          Marker.waste(1);
          allAlive.arriveAndAwaitAdvance();
        };
    Traces traces = Environment.sample(0, () -> Threads.platform(4, allocate)).of(Marker.class);
    Check.equal(
        envs,
        traces.list().stream().collect(Collectors.toMap(Trace::threadId, Trace::envId)),
        "env_id by thread_id");
  }

  @Case
  static void aNativeFrameHasNoPosition() {
    Traces traces = Environment.sample(0, () -> Marker.sink = Jni.allocObject(Marker.class));
    CallFrame frame = traces.of(Marker.class).only().top();
    Check.equal("allocObject", frame.methodName(), "method_name");
    Check.equal(-1, frame.bci(), "bci");
    Check.equal(-1, frame.lineNumber(), "line_number");
  }

  @Case
  static void aMethodWithoutDebugInformationHasNoFileOrLine() {
    Supplier<Marker> constructor = Marker::new;
    Traces traces = Environment.sample(0, () -> Marker.sink = constructor.get());
    CallFrame frame = traces.of(Marker.class).only().top();
    Check.equal("get", frame.methodName(), "method_name");
    Check.that(frame.sourceFile() == null && frame.lineNumber() == -1, frame.toString());
  }

  @Case
  static void tracesShareTheirFramesAndHaveTheirOwnIds() {
    try (Environment environment = Environment.of(0, () -> Trail.walkAll(10))) {
      Marker.sink = null;
      System.gc();
      List<Trace> ends = Trail.verify(environment.garbage()).list();
      Check.equal(10 * Trail.CODES, ends.stream().map(Trace::sampleId).distinct().count(), "ids");
      Check.equal(
          Trail.CODES, ends.stream().map(Trace::framesAddress).distinct().count(), "stacks");
    }
  }

  @Case
  static void aSampleKeepsItsIdentityAndAgesUntilItIsCollected() {
    try (Environment environment = Environment.capable()) {
      System.gc();
      environment.start(0, 0);
      Marker.sink = new Marker();
      environment.stop();
      Trace born = environment.live().of(Marker.class).only();
      for (int age = 0; age < 20; age++) {
        Check.equal(age, environment.live().of(Marker.class).only().gcAge(), "gc_age");
        System.gc();
      }
      Marker.sink = null;
      System.gc();
      System.gc();
      Trace dead = environment.garbage().of(Marker.class).only();
      Check.equal(20, dead.gcAge(), "gc_age of the garbage");
      Check.equal(identity(born), identity(dead), "the sample");
    }
  }

  private static List<Object> identity(Trace trace) {
    return List.of(
        trace.sampleId(),
        trace.allocationTime(),
        trace.size(),
        trace.threadId(),
        trace.envId(),
        trace.weight(),
        trace.frames());
  }

  @Case
  static void statisticsAddUp() {
    List<Object> kept = new ArrayList<>();
    Runnable work =
        () -> {
          kept.add(Marker.keep(5000));
          Trail.walkAll(100);
        };
    try (Environment environment = Environment.of(100, work)) {
      System.gc();
      Stats stats = environment.stats();
      Traces all = environment.all();
      Check.equal(all.count(), stats.samples(), "sample_count");
      Check.equal(environment.garbage().count(), stats.collected(), "garbage_collected_samples");
      Check.atLeast(stats.samples(), stats.distanceCount(), "sample_rate_count");
      Check.equal(
          all.list().stream().mapToLong(trace -> trace.frames().size()).sum(),
          stats.depthSum(),
          "stack_depth_accumulation");
      for (Trace trace : all.list()) {
        double error = trace.weight() * Estimate.probability(trace.size(), 100) - 1;
        Check.that(Math.abs(error) < 1e-9, "weight " + trace.weight() + " for " + trace.size());
      }
    }
    Marker.keepUntilHere(kept);
  }

  @Case
  static void theProfileShowsTheEnvironmentsRecording() {
    List<Object> kept = new ArrayList<>();
    Runnable work =
        () -> {
          kept.add(Marker.keep(70));
          Marker.waste(30);
        };
    try (Environment environment = Environment.of(0, work);
        Environment later = Environment.of(4096, () -> {})) {
      System.gc();
      Profile profile = environment.profile();
      Rows markers = profile.rows().ofClass(Marker.class.getName());
      Check.equal(100, markers.sum(SampleType.ALLOC_OBJECTS), "allocated");
      Check.equal(70, markers.at("Marker.keep").sum(SampleType.INUSE_OBJECTS), "in use");
      Check.equal(0, markers.at("Marker.waste").sum(SampleType.INUSE_OBJECTS), "in use");
      Check.equal("jvmti", profile.comments().text("trigger"), "trigger");
      Check.equal("not requested", profile.comments().text("collection"), "collection");
      Check.equal(4096, later.profile().period(), "period");
    }
    Marker.keepUntilHere(kept);
  }

  /**
   * Samples batches of arrays, whose size tells the batch, and then collects them in this order.
   */
  private static List<Long> collectInOrder(
      Environment environment, int maxStorage, int perBatch, int... order) {
    Object[][] batches = new Object[order.length][perBatch];
    environment.start(0, maxStorage);
    for (int batch = 0; batch < batches.length; batch++) {
      for (int i = 0; i < perBatch; i++) {
        batches[batch][i] = new Marker[4 * batch];
      }
    }
    environment.stop();
    System.gc();
    List<Long> sizes = new ArrayList<>();
    for (int batch : order) {
      sizes.add(Stock.sizeOf(batches[batch][0]));
      batches[batch] = null;
      System.gc();
    }
    return sizes;
  }

  @Case
  static void recentGarbageIsNewestFirstAndBounded() {
    int perBatch = 60;
    try (Environment environment = Environment.capable()) {
      for (int maxStorage : new int[] {0, 1, 7, 60, 299}) {
        int bound = maxStorage == 0 ? 200 : maxStorage;
        List<Long> expected =
            collectInOrder(environment, maxStorage, perBatch, 2, 0, 4, 1, 3).reversed().stream()
                .flatMap(size -> Collections.nCopies(perBatch, size).stream())
                .limit(bound)
                .toList();
        Check.equal(
            expected, environment.garbage().list().stream().map(Trace::size).toList(), "sizes");
        Check.equal(bound, environment.frequentGarbage().count(), "frequent garbage");
        Check.atLeast(5L * perBatch, environment.stats().collected(), "collected samples");
      }
    }
  }

  /**
   * A subset drawn without replacement varies less than independent trials, whose bound is used.
   */
  @Case
  static void frequentGarbageIsUniform() {
    int storage = 70_000;
    int perBatch = 50_000;
    try (Environment environment = Environment.capable()) {
      List<Long> sizes = collectInOrder(environment, storage, perBatch, 1, 3, 0, 2);
      Traces subset = environment.frequentGarbage();
      Check.equal(storage, subset.list().stream().map(Trace::sampleId).distinct().count(), "ids");
      Estimate share =
          Estimate.ofSuccesses(storage, (double) perBatch / environment.stats().collected());
      for (long size : sizes) {
        Traces batch = subset.of(Marker[].class).where(trace -> trace.size() == size);
        share.check(batch.count(), "frequent garbage of " + size + " bytes");
      }
    }
  }
}
