// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary A profile shows one moment, while threads allocate, samples are thinned and the heap is collected
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Threads
 * @run main/othervm -Xmx256m -XX:+UseG1GC TestOneMoment
 */

/*
 * @test id=Z
 * @summary A profile shows one moment, while threads allocate, samples are thinned and the heap is collected
 * @requires vm.gc.Z
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Threads
 * @run main/othervm -Xmx256m -XX:+UseZGC TestOneMoment
 */

/*
 * @test id=GenerationalShenandoah
 * @summary A profile shows one moment, while threads allocate, samples are thinned and the heap is collected
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Threads
 * @run main/othervm -Xmx256m -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational TestOneMoment
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.PEAK_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.RECENT_SPACE;
import static heapsampler.SampleType.SURVIVED_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Heap;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jvmti.Threads;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

public class TestOneMoment {
  private static final int ROUNDS = 4;
  private static final int KEPT = 200_000;
  private static final int KEPT_SIZE = 64;
  private static final int SITE_BITS = 11;

  static Object kept;

  public static void main(String[] args) throws Exception {
    Cases.run(TestOneMoment.class, args);
  }

  private static void allocateAtManySites() {
    for (int i = 0; i < 500; i++) {
      Allocate.garbageAtEndOf(ThreadLocalRandom.current().nextInt(), SITE_BITS, 16);
    }
  }

  @Case
  static void rowsAddUpToTheCountOfSamples() {
    try (Recording recording = Recording.start("rate=0 depth=16")) {
      // These make the copy long, and come before the sites in it.
      kept = Allocate.arrays(KEPT, KEPT_SIZE);
      for (int i = 0; i < ROUNDS; i++) {
        Profile profile = Profile.parseDump(dumpAmidAllocation(recording));
        Check.equal(
            profile.comments().number("samples"), profile.rows().sum(ALLOC_OBJECTS), "objects");
      }
    }
    kept = null;
  }

  private static String dumpAmidAllocation(Recording recording) {
    String[] output = new String[1];
    Threads.amid(
        List.of(TestOneMoment::allocateAtManySites),
        () -> output[0] = Commands.dump("gc=false file=- name=" + recording.name()));
    return output[0];
  }

  /** A concurrent collector sweeps the samples in slices, and a reader may come in between. */
  @Case
  static void noProfileShowsPartOfACollection() {
    Runnable work = () -> kept = Allocate.arrays(KEPT, KEPT_SIZE);
    long all = (long) KEPT * KEPT_SIZE;
    for (int round = 0; round < ROUNDS / 2; round++) {
      try (Recording recording = Recording.of("rate=0 depth=1", work)) {
        Thread collector = Thread.ofPlatform().start(Heap::collect);
        do {
          Rows rows = Allocate.rows(recording.peek());
          Check.equal(all, rows.sum(INUSE_SPACE) + rows.sum(RECENT_SPACE), "followed bytes");
          Check.equal(rows.sum(INUSE_SPACE), rows.sum(SURVIVED_SPACE), "survived bytes");
          Check.equal(rows.sum(REACHABLE_SPACE), rows.sum(PEAK_SPACE), "bytes at the peak");
        } while (collector.isAlive());
        Check.equal(all, Allocate.rows(recording.peek()).sum(REACHABLE_SPACE), "reachable bytes");
      }
    }
    kept = null;
  }
}
