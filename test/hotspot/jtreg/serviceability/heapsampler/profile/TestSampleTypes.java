// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Every sample type is an unbiased estimate on workloads whose truth is known
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -XX:+UseG1GC -Xms400m -Xmx400m -Xmn200m -XX:G1HeapRegionSize=2m
 *      -XX:MetaspaceSize=128m TestSampleTypes
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.PEAK_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.RECENT_SPACE;
import static heapsampler.SampleType.SURVIVED_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import java.util.Random;

public class TestSampleTypes {
  static Object kept;
  static Object passing;

  public static void main(String[] args) throws Exception {
    Cases.run(TestSampleTypes.class, args);
  }

  private static void checkAllocation(int count, int size, int rate) {
    try (Recording recording = Recording.of("rate=" + rate, () -> Allocate.garbage(count, size))) {
      Rows rows = Allocate.rows(recording.peek());
      String what = "size " + size + " at rate " + rate;
      Estimate.ofObjects(count, size, rate).check(rows, ALLOC_OBJECTS, what);
      Estimate.ofBytes(count, size, rate).check(rows, ALLOC_SPACE, what);
    }
  }

  @Case
  static void rateZeroIsExact() {
    checkAllocation(50_000, 16, 0);
  }

  @Case
  static void ratesBelowAnObjectsSizeAreUnbiased() {
    checkAllocation(30_000, 16, 1);
    checkAllocation(30_000, 16, 12);
    checkAllocation(30_000, 4096, 1024);
  }

  @Case
  static void smallObjectsAreUnbiased() {
    checkAllocation(6_000_000, 16, 4096);
  }

  @Case
  static void arraysAsLargeAsTheDefaultRateAreUnbiased() {
    checkAllocation(12_500, 512 * 1024, 512 * 1024);
  }

  /** A round of allocation that is as long as the rate would alias with a regular schedule. */
  @Case
  static void sitesThatAlternateEachGetTheirShare() {
    int rounds = 350_000;
    Runnable work =
        () -> {
          for (int i = 0; i < rounds; i++) {
            Allocate.garbage(1, 64);
            Allocate.garbage(1, 960);
          }
        };
    try (Recording recording = Recording.of("rate=1k", work)) {
      Profile profile = recording.peek();
      for (int size : new int[] {64, 960}) {
        Estimate.ofBytes(rounds, size, 1024)
            .check(Allocate.rows(profile, size), ALLOC_SPACE, "size " + size);
      }
    }
  }

  @Case
  static void sizesThatShareARowAreWeighedOneByOne() {
    int rate = 2048;
    Random random = new Random(5);
    Estimate objects = Estimate.ofObjects(0, 16, rate);
    Estimate bytes = Estimate.ofBytes(0, 16, rate);
    try (Recording recording = Recording.start("rate=" + rate)) {
      for (int i = 0; i < 300_000; i++) {
        int size = 16 * random.nextInt(8, 256);
        Allocate.garbage(1, size);
        objects = objects.plus(Estimate.ofObjects(1, size, rate));
        bytes = bytes.plus(Estimate.ofBytes(1, size, rate));
      }
      recording.stop();
      Rows rows = Allocate.rows(recording.peek());
      objects.check(rows, ALLOC_OBJECTS, "mixed sizes");
      bytes.check(rows, ALLOC_SPACE, "mixed sizes");
    }
  }

  /** Four equal groups: dead at once, kept, dead after the peak, and newer than any collection. */
  @Case
  static void typesThatFollowObjectsAreUnbiased() {
    int count = 100_000;
    int size = 128;
    int rate = 512;
    Runnable work =
        () -> {
          Allocate.garbage(count, size);
          kept = Allocate.arrays(count, size);
          passing = Allocate.arrays(count, size);
          System.gc();
          passing = null;
          System.gc();
          Allocate.garbage(count, size);
        };
    System.gc();
    try (Recording recording = Recording.of("rate=" + rate, work)) {
      Rows rows = Allocate.rows(recording.peek());
      Estimate.ofBytes(4L * count, size, rate).check(rows, ALLOC_SPACE, "all groups");
      Estimate.ofObjects(count, size, rate).check(rows, INUSE_OBJECTS, "one group");
      Estimate.ofBytes(count, size, rate).check(rows, INUSE_SPACE, "one group");
      Estimate.ofBytes(count, size, rate).check(rows, REACHABLE_SPACE, "one group");
      Estimate.ofBytes(count, size, rate).check(rows, RECENT_SPACE, "one group");
      Estimate.ofBytes(2L * count, size, rate).check(rows, SURVIVED_SPACE, "two groups");
      Estimate.ofBytes(2L * count, size, rate).check(rows, PEAK_SPACE, "two groups");
    }
    kept = null;
  }

  @Case
  static void defaultDumpShowsACacheWithoutItsDeadOldEntries() {
    int entries = 2000;
    int size = 1024;
    Object[] cache = new Object[entries];
    Runnable work =
        () -> {
          for (int i = 0; i < entries; i++) {
            cache[i] = Allocate.array(size);
          }
          System.gc();
          for (int i = 0; i < entries; i++) {
            cache[i] = Allocate.array(size);
          }
          kept = cache;
        };
    try (Recording recording = Recording.of("rate=0", work)) {
      Rows before = Allocate.rows(recording.peek());
      Check.equal(
          2L * entries * size, before.sum(INUSE_SPACE) + before.sum(RECENT_SPACE), "before");
      Rows after = Allocate.rows(recording.dump());
      Check.equal((long) entries * size, after.sum(INUSE_SPACE), "inuse_space");
      Check.equal((long) entries * size, after.sum(REACHABLE_SPACE), "reachable_space");
    }
    kept = null;
  }
}
