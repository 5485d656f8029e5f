// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The search for paths copes with long and wide structures, and says where it gave up
 * @requires vm.gc.Serial & os.maxMemory > 2g
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -XX:+UseSerialGC -Xms800m -Xmx800m -Xmn480m TestLargeHeap
 */

import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Profile;
import heapsampler.Recording;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Set;

public class TestLargeHeap {
  private static final int SIZE = 256;
  private static final String PATHS = "gc=false paths=true pathslimit=10m";

  static Object root;

  record Node(Object next) {}

  public static void main(String[] args) throws Exception {
    Cases.run(TestLargeHeap.class, args);
  }

  /** One reachable sample, in root. Each case then buries it, which needs no further collection. */
  private static Recording sampleOneArray() {
    Recording recording = Recording.of("rate=0", () -> root = Allocate.array(SIZE));
    System.gc();
    return recording;
  }

  private static void checkPath(String path, Profile profile) {
    Check.equal(
        Set.of(path), Allocate.rows(profile).having(REACHABLE_SPACE).labels("path"), "path");
    Check.equal(SIZE, Allocate.rows(profile).sum(REACHABLE_SPACE), "reachable bytes");
  }

  @Case
  static void chainOfTenMillionIsFollowedUnlessTimeRunsOut() {
    try (Recording recording = sampleOneArray()) {
      for (int i = 0; i < 10_000_000; i++) {
        root = new Node(root);
      }
      // No machine follows ten million links in a millisecond.
      Profile cut = recording.dump("gc=false paths=true pathslimit=1ms");
      Check.matches("[1-9]\\d* of \\d+ missing: time limit", cut.comments().text("paths"));
      checkPath("[not found: time limit]", cut);

      Profile whole = recording.dump(PATHS);
      Check.equal("complete", whole.comments().text("paths"), "paths");
      Check.equal("true", whole.comments().text("paths_are_shortest"), "paths_are_shortest");
      checkPath("TestLargeHeap.root -> TestLargeHeap$Node.next", whole);
    }
  }

  @Case
  static void arrayTooWideForTheQueueIsSearchedDepthFirst() {
    try (Recording recording = sampleOneArray()) {
      Object[] wide = new Object[7_000_000];
      Arrays.setAll(wide, i -> new Node(i == wide.length - 1 ? root : null));
      root = wide;
      Profile profile = recording.dump(PATHS);
      Check.equal("false", profile.comments().text("paths_are_shortest"), "paths_are_shortest");
      checkPath("TestLargeHeap.root -> java.lang.Object[] -> TestLargeHeap$Node.next", profile);
    }
  }

  /** Soft references wait until all strong paths are known, and these are too many to remember. */
  @Case
  static void profileIsWrittenWhenTheSearchRunsOutOfMemory() {
    try (Recording recording = sampleOneArray()) {
      Object[] references = new Object[6_500_000];
      Arrays.setAll(references, _ -> new SoftReference<>(root));
      root = references;
      Profile profile = recording.dump(PATHS);
      Check.matches("[1-9]\\d* of \\d+ missing: memory limit", profile.comments().text("paths"));
      checkPath("[not found: memory limit]", profile);
    }
  }
}
