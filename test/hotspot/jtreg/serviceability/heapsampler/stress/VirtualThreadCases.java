// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jit.Jit;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A virtual thread's sample has the virtual thread's id and whole stack. */
@SuppressWarnings("ThreadPriorityCheck") // A yield is what unmounts the thread.
final class VirtualThreadCases {
  private VirtualThreadCases() {}

  /** After a yield only the innermost frames are thawed; the rest thaw as the calls return. */
  static void yieldDeepDown(int depth, Runnable yield) {
    if (depth == 0) {
      yield.run();
    } else {
      yieldDeepDown(depth - 1, yield);
    }
    if (depth % 7 == 0) {
      Marker.sink = new Marker();
    }
    if (depth % 20 == 10) {
      yield.run();
    }
  }

  @Case
  static void theWholeStackIsSeenRightAfterAYield() {
    List<Method> methods = Jit.methods(VirtualThreadCases.class, "yieldDeepDown");
    Runnable work =
        () ->
            Threads.virtual(
                4,
                () -> {
                  yieldDeepDown(69, Thread::yield);
                  yieldDeepDown(69, () -> LockSupport.parkNanos(1000));
                });
    for (int level : new int[] {Jit.INTERPRETER, Jit.C1, Jit.C2}) {
      Jit.recompile(methods, level);
      Check.equal(4 * 2 * 10, Oracle.compare(Marker.class, work).count(), "markers");
    }
  }

  /** A collection rewrites the frozen frames, and a deoptimization marks their code. */
  @Case
  static void frozenFramesAreWalkedAfterACollectionAndADeoptimization() {
    List<Method> methods = Jit.methods(VirtualThreadCases.class, "yieldDeepDown");
    Runnable disturb =
        () ->
            Threads.platform(
                1,
                () -> {
                  System.gc();
                  Jit.recompile(methods, Jit.INTERPRETER);
                });
    Jit.recompile(methods, Jit.C1);
    Traces traces =
        Oracle.compare(Marker.class, () -> Threads.virtual(1, () -> yieldDeepDown(29, disturb)));
    Check.equal(5, traces.count(), "markers");
  }

  @Case
  static void aStackDeeperThanTheLimitIsCutInItsFrozenPart() {
    Runnable work = () -> Threads.virtual(1, () -> yieldDeepDown(1100, Thread::yield));
    Check.equal(1100 / 7 + 1, Oracle.compare(Marker.class, work).count(), "markers");
  }

  static void parkWhilePinned() {
    yieldDeepDown(
        6,
        () -> {
          Thread.yield();
          Jni.call(() -> yieldDeepDown(6, () -> LockSupport.parkNanos(1000)));
        });
  }

  @Case
  static void aPinnedThreadHasItsOwnStack() {
    Runnable work = () -> Threads.virtual(4, VirtualThreadCases::parkWhilePinned);
    Check.equal(4 * 2, Oracle.compare(Marker.class, work).count(), "markers");
  }

  /** The JVM itself unmounts a thread that waits for a monitor. */
  @SuppressWarnings("WaitNotInLoop")
  static void contend(Object lock) {
    yieldDeepDown(
        6,
        () -> {
          synchronized (lock) {
            Marker.waste(1);
            Thread.yield();
            try {
              lock.wait(1);
            } catch (InterruptedException e) {
              throw new AssertionError(e);
            }
          }
        });
  }

  @Case
  static void aThreadThatWaitedForAMonitorHasItsWholeStack() {
    Object lock = new Object();
    Runnable work = () -> Threads.virtual(20, () -> contend(lock));
    Check.equal(20 * 2, Oracle.compare(Marker.class, work).count(), "markers");
  }

  @Case
  static void totalsAndStacksHoldForAMultitude() {
    int threads = Integer.getInteger("virtualThreads", 24_000);
    int rate = threads / 80;
    int code = 21;
    Runnable walk = () -> Trail.walk(code, Thread::yield);
    Runnable work =
        () -> IntStream.range(0, threads / 1000).forEach(i -> Threads.virtual(1000, walk));
    try (Recording labelled = Recording.start("threads=true rate=" + 20 * rate);
        Environment environment = Environment.of(rate, work)) {
      labelled.stop();
      Traces ends = Trail.verify(environment.all());
      Estimate.ofObjects(threads, Trail.size(code), rate).check(ends.weight(), "threads");
      Check.equal(
          ends.count(), ends.list().stream().map(Trace::threadId).distinct().count(), "thread ids");
      Rows rows = Trail.verify(labelled.peek().rows()).having(SampleType.ALLOC_OBJECTS);
      Check.equal(
          rows.list().size(), rows.numbers("thread_id").size(), "thread ids in the profile");
      Estimate.ofBytes(threads, Trail.size(code), 20L * rate)
          .checkRoughly((double) rows.sum(SampleType.ALLOC_SPACE), "bytes by thread");
    }
  }
}
