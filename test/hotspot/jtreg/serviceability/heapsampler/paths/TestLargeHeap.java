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
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.Tangle;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

@SuppressWarnings("UnusedVariable") // The fields exist to keep objects alive.
public class TestLargeHeap {
  private static final int SIZE = 256;
  private static final String PATHS = "gc=false paths=true pathslimit=10m";

  private static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();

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

  @Case
  static void crossLinkedGraphLeavesRoomForALaterRoot() {
    try (Recording recording = sampleOneArray()) {
      LOCAL.set(new Node(root));
      root = Tangle.of(1_000_000);
      Profile profile = recording.dump(PATHS);
      LOCAL.remove();
      Check.equal(0, profile.comments().number("paths_cut"), "paths_cut");
      String path = Allocate.rows(profile).having(REACHABLE_SPACE).only().label("path");
      Check.matches(
          "\\[thread .* -> \\[thread-local TestLargeHeap.LOCAL] -> .* -> TestLargeHeap\\$Node.next",
          path);
    }
  }

  record Both(Object graph, Object leak) {}

  /** The search comes to the sample only when it has been through most of the graph. */
  @Case
  static void crossLinkedGraphLeavesRoomForADeepNeighbour() {
    try (Recording recording = sampleOneArray()) {
      for (int i = 0; i < 100; i++) {
        root = new Node(root);
      }
      root = new Both(Tangle.of(1_000_000), List.of(new AtomicReference<>(root)));
      String neighbour =
          "TestLargeHeap.root -> TestLargeHeap$Both.leak -> java.util.ImmutableCollections$List12.e0";
      checkPath(
          neighbour
              + " -> java.util.concurrent.atomic.AtomicReference.value -> TestLargeHeap$Node.next",
          recording.dump(PATHS));
    }
  }

  /** Each path that is not cut must really lead to an object of its row's class. */
  @Case
  static void pathsInsideACrossLinkedGraphAreTrueAndTheCutOnesAreCounted() {
    try (Recording recording = Recording.of("rate=4k", () -> root = Tangle.of(1_000_000))) {
      System.gc();
      Profile profile = recording.dump(PATHS);
      Rows graph =
          profile
              .rows()
              .having(REACHABLE_SPACE)
              .where(row -> row.label("class").matches("heapsampler.Tangle\\$(Order|Customer)"));
      String order = " -> heapsampler.Tangle\\$Order\\.\\w+";
      String rounds = "TestLargeHeap.root(" + order + " -> heapsampler.Tangle\\$Customer\\.\\w+)*";
      String cut = " -> \\[\\.\\.\\.]";
      for (Row row : graph.list()) {
        String end = row.label("class").endsWith("Order") ? "" : order;
        Check.matches(rounds + "(" + end + "|(" + order + ")?" + cut + ")", row.label("path"));
      }
      long cutRows = graph.where(row -> row.label("path").endsWith("[...]")).list().size();
      Check.between(1, profile.comments().number("paths_cut"), cutRows, "rows with a cut path");
    }
  }

  /** Soft references wait until all strong paths are known. */
  @Case
  static void millionsOfSoftReferencesAreRemembered() {
    try (Recording recording = sampleOneArray()) {
      Object[] references = new Object[6_500_000];
      Arrays.setAll(references, _ -> new SoftReference<>(root));
      root = references;
      checkPath(
          "TestLargeHeap.root -> java.lang.Object[] -> [soft reference]", recording.dump(PATHS));
    }
  }
}
