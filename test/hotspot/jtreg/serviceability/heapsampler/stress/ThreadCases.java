// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jit.Jit;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Threads attach, end and run out of stack while they are sampled. */
final class ThreadCases {
  private static final int LAST_FRAMES = 50;

  private ThreadCases() {}

  @Case
  static void anAttachedThreadIsSampledWithAndWithoutJavaFrames() {
    Set<Long> ids = ConcurrentHashMap.newKeySet();
    Runnable task =
        () -> {
          ids.add(Thread.currentThread().threadId());
          Trail.walkAll(1);
        };
    Runnable work = () -> IntStream.range(0, 5).forEach(i -> Jni.callAttached(Marker.class, task));
    Check.equal(
        5 * Trail.CODES, Trail.verify(Oracle.compare(Trail.End[].class, work)).count(), "ends");
    ids.clear();
    try (Recording labelled = Recording.start("rate=0 threads=true");
        Environment environment = Environment.of(0, work)) {
      labelled.stop();
      Traces frameless = environment.all().of(Marker[].class).where(t -> t.frames().isEmpty());
      Check.equal(
          ids,
          frameless.list().stream().map(Trace::threadId).collect(Collectors.toSet()),
          "threads");
      Rows rows = labelled.peek().rows().ofClass(Marker[].class.getTypeName());
      Check.equal(ids, rows.at("[no Java frame]").numbers("thread_id"), "threads in the profile");
      Check.equal(ids.size(), rows.at("[no Java frame]").labels("thread").size(), "their names");
    }
  }

  @Case
  static void threadsEndDuringStartStopAndDump() {
    Runnable walk = () -> Trail.walkAll(1);
    Runnable platform = () -> Threads.platform(4, walk);
    Runnable attached = () -> Jni.callAttached(Marker.class, walk);
    Runnable control =
        () -> {
          for (int round = 0; round < 10; round++) {
            try (Environment environment = Environment.capable();
                Recording recording = Recording.start("rate=8k threads=true")) {
              for (int i = 0; i < 5; i++) {
                environment.start(0, 0);
                environment.stop();
              }
              environment.start(4096, 0);
              platform.run();
              Trail.verify(recording.peek().rows());
              environment.stop();
              Check.atLeast(1, environment.stats().samples(), "samples");
              Trail.verify(environment.garbage());
            }
          }
        };
    Threads.amid(List.of(platform, attached), control);
  }

  /** Allocates once in each of the last frames that fit. Returns how many of them are left. */
  @SuppressWarnings("InfiniteRecursion")
  private static int overflow() {
    int left;
    try {
      left = overflow();
    } catch (StackOverflowError e) {
      left = LAST_FRAMES;
    }
    if (left == 0) {
      return 0;
    }
    Marker.sink = new Marker[0];
    return left - 1;
  }

  static void overflowOnBothKindsOfThread() {
    Threads.run(Thread.ofPlatform().stackSize(512 * 1024), 1, ThreadCases::overflow);
    Threads.virtual(1, ThreadCases::overflow);
  }

  @Case
  static void aNearlyOverflowedStackIsSampled() {
    Marker.sink = new Marker[0];
    for (int level : new int[] {Jit.INTERPRETER, Jit.C1}) {
      Jit.recompile(Jit.methods(ThreadCases.class, "overflow"), level);
      Traces traces =
          Environment.sample(0, ThreadCases::overflowOnBothKindsOfThread).of(Marker[].class);
      Check.equal(2 * LAST_FRAMES, traces.count(), "arrays");
      for (Trace trace : traces.list()) {
        Check.equal(Collections.nCopies(1024, "overflow"), trace.methodNames(), "frames");
      }
    }
  }
}
