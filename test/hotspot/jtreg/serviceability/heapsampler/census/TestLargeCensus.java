// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary A census of long, wide and tangled structures loses no byte, and stays small
 * @requires vm.gc.Parallel & os.maxMemory > 2g
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -XX:+UseParallelGC -XX:ParallelGCThreads=3 -Xms1g -Xmx1g TestLargeCensus
 */

import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Census;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Folder;
import heapsampler.Profile;
import heapsampler.Rows;
import heapsampler.Tangle;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

public class TestLargeCensus {
  private static final int HEAVY = 64 * 1024;

  static Object first;
  static Object second;

  record Node(Object next) {}

  record Both(Object crowd, Object neighbour) {}

  static final class Even {
    Object a;
    Object b;
    Object c;
  }

  static final class Odd {
    Object a;
    Object b;
    Object c;
  }

  public static void main(String[] args) throws Exception {
    Cases.run(TestLargeCensus.class, args);
  }

  @Case
  static void limitEndsACensusThatSaysWhatItLacks() {
    first = second = null;
    for (int i = 0; i < 2_000_000; i++) {
      first = new Node(first);
    }
    // No machine follows two million links in a millisecond.
    String output = Commands.census("file=- pathslimit=1ms");
    Check.contains(output, "Warning: The census reached its time limit", "pathslimit");
    Profile cut = Profile.parseDump(output);
    Check.equal("incomplete: time limit", cut.comments().text("paths"), "paths");
    Check.contains(output, cut.comments().text("paths_missing"));
    Check.matches(
        "everything|some of what static fields hold.*", cut.comments().text("paths_missing"));

    Rows nodes = Census.take().rows().ofClass("TestLargeCensus$Node");
    Check.equal(2_000_000, nodes.only().value(INUSE_OBJECTS), "nodes");
  }

  @Case
  static void whatTwoHugeIndexesShareCountsForTheFirst() {
    Object[] values = new Object[1_500_000];
    Arrays.setAll(values, _ -> new int[0]);
    first = Arrays.stream(values).map(Node::new).toArray();
    second = Arrays.stream(values).map(Node::new).toArray();
    Profile census = Census.take();
    Check.equal("false", census.comments().text("paths_are_shortest"), "paths_are_shortest");
    Rows rows = census.rows();
    Check.equal(3_000_001, rows.heldBy("TestLargeCensus.first").sum(INUSE_OBJECTS), "first");
    Check.equal(1_500_001, rows.heldBy("TestLargeCensus.second").sum(INUSE_OBJECTS), "second");
  }

  /** The search comes to the array only when it has been through the crowd beside it. */
  private static void placeBesideADeepNeighbour(Object crowd) {
    Object neighbour = Allocate.array(HEAVY);
    for (int i = 0; i < 100; i++) {
      neighbour = new Node(neighbour);
    }
    first = new Both(crowd, List.of(neighbour));
    second = null;
  }

  private static void checkNeighbourIsNamed(Rows rows) {
    String path =
        "TestLargeCensus.first -> TestLargeCensus$Both.neighbour"
            + " -> java.util.ImmutableCollections$List12.e0 -> TestLargeCensus$Node.next";
    Rows array = rows.ofClass("byte[]").where(row -> row.label("path").equals(path));
    Check.equal(HEAVY, array.sum(INUSE_SPACE), "the neighbour's bytes");
  }

  @Case
  static void tangledGraphIsCountedWholeAndHidesNoNeighbour() {
    Tangle.Order tangle = Tangle.of(300_000);
    placeBesideADeepNeighbour(tangle);
    Rows rows = Census.take().rows().heldBy("TestLargeCensus.first");
    checkNeighbourIsNamed(rows);
    Rows graph = rows.where(row -> row.label("class").startsWith("heapsampler.Tangle$"));
    Check.equal(objectsFrom(tangle), graph.sum(INUSE_OBJECTS), "objects");
  }

  private static int objectsFrom(Tangle.Order start) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(1_000_000));
    Deque<Object> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      Object object = waiting.remove();
      if (seen.add(object)) {
        if (object instanceof Tangle.Order order) {
          waiting.addAll(List.of(order.buyer, order.payer, order.receiver));
        } else if (object instanceof Tangle.Customer customer) {
          waiting.addAll(List.of(customer.first, customer.open, customer.returned));
        }
      }
    }
    return seen.size();
  }

  /** Gives each array a long path of its own. Listing them all would take several megabytes. */
  private static Object[] heavyArraysOnManyPaths(int count) {
    SplittableRandom random = new SplittableRandom(1);
    Object[] chains = new Object[count];
    for (int i = 0; i < count; i++) {
      chains[i] = Allocate.array(HEAVY);
      for (int step = 0; step < 20; step++) {
        Odd odd = new Odd();
        switch (random.nextInt(3)) {
          case 0 -> odd.a = chains[i];
          case 1 -> odd.b = chains[i];
          default -> odd.c = chains[i];
        }
        Even even = new Even();
        switch (random.nextInt(3)) {
          case 0 -> even.a = odd;
          case 1 -> even.b = odd;
          default -> even.c = odd;
        }
        chains[i] = even;
      }
    }
    return chains;
  }

  @Case
  static void heavyPathsAreMergedToKeepTheFileSmall() throws IOException {
    int count = 3000;
    placeBesideADeepNeighbour(heavyArraysOnManyPaths(count));
    Folder folder = Folder.create();
    Commands.census("file=" + folder.resolve("census.pb.gz"));
    Check.between(500_000, 1_999_999, Files.size(folder.resolve("census.pb.gz")), "file size");
    Rows rows = folder.profile("census.pb.gz").rows().heldBy("TestLargeCensus.first");
    checkNeighbourIsNamed(rows);
    Rows arrays = rows.ofClass("byte[]");
    Check.equal((count + 1L) * HEAVY, arrays.sum(INUSE_SPACE), "bytes");
    Check.that(!arrays.where(row -> row.label("path").endsWith("[...]")).isEmpty(), "none merged");
  }
}
