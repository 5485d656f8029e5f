// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.NATIVE_SPACE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * The paths of some censuses as one tree, in which threads of one kind share their root. A {@link
 * Link} is thus the same object in all the censuses, and knows its figures in each.
 */
final class CensusPaths {

  /** In each census: how many objects a field refers to, and the memory that it holds. */
  static final class Use {
    private final long[] objects;
    private final long[] memory;

    private Use(int censuses) {
      objects = new long[censuses];
      memory = new long[censuses];
    }

    /** Returns the most objects that any of the censuses met here. */
    long mostObjects() {
      return Arrays.stream(objects).max().orElse(0);
    }

    /** Where it holds far more in one census than in another, tells if its owners explain that. */
    Optional<Boolean> haveMultiplied() {
      int least = -1;
      int most = 0;
      for (int i = 0; i < memory.length; i++) {
        least = memory[i] > 0 && (least < 0 || memory[i] < memory[least]) ? i : least;
        most = memory[i] > memory[most] ? i : most;
      }
      return least < 0
          ? Optional.empty()
          : Owners.haveMultiplied(
              new Owners.Use(objects[least], memory[least]),
              new Owners.Use(objects[most], memory[most]));
    }

    private void add(int census, long moreObjects, long moreMemory) {
      objects[census] += moreObjects;
      memory[census] += moreMemory;
    }
  }

  /** One element of a path, in its place in the tree. */
  static final class Link {
    private final Map<String, Link> children = new HashMap<>();
    private final Use use;

    private Link(int censuses) {
      use = new Use(censuses);
    }

    long mostObjects() {
      return use.mostObjects();
    }
  }

  /**
   * The rows of one census that have one path.
   *
   * @param path as the census has it
   * @param links one for each element of the path
   * @param threads how many threads its root stands for, if it is a thread's
   */
  record Branch(HeapPath path, List<Link> links, List<Row> rows, long threads) {
    /** Returns whether the rows stand for several small paths, which the census has merged. */
    boolean isMerged() {
      return Series.last(path.elements()).equals(HeapPath.MERGED) || path.isOtherRoots();
    }
  }

  /** Threads of one kind have their own counts in a census, though they share a link here. */
  private record Counted(String root, Link link) {}

  private final int size;
  private final Link top;
  private final List<List<Branch>> branches = new ArrayList<>();
  private final Map<String, Use> uses = new HashMap<>();
  private final Map<String, Set<String>> threadsByKind = new HashMap<>();

  CensusPaths(List<Profile> censuses) {
    this.size = censuses.size();
    this.top = new Link(size);
    for (int census = 0; census < size; census++) {
      Set<Counted> counted = new HashSet<>();
      List<Branch> all = new ArrayList<>();
      List<Row> rows = censuses.get(census).rows();
      for (List<Row> same : Rows.groupBy(rows, row -> row.path().orElse("")).values()) {
        all.add(add(same, census, counted));
      }
      branches.add(all);
    }
  }

  private Branch add(List<Row> rows, int census, Set<Counted> counted) {
    HeapPath path = HeapPath.of(rows.get(0));
    String root = path.elements().get(0);
    long memory = Rows.sum(rows, INUSE_SPACE) + Rows.sum(rows, NATIVE_SPACE);
    List<Link> links = new ArrayList<>();
    Link link = top;
    for (int i = 0; i < path.length(); i++) {
      String kind = path.kind(i);
      link = link.children.computeIfAbsent(kind, unused -> new Link(size));

      long objects = counted.add(new Counted(root, link)) ? path.objectsAt(i) : 0;
      link.use.add(census, objects, memory);
      uses.computeIfAbsent(kind, unused -> new Use(size)).add(census, objects, memory);
      links.add(link);
    }
    if (path.isThread(0)) {
      threadsByKind.computeIfAbsent(path.kind(0), unused -> new HashSet<>()).add(root);
    }
    return new Branch(path, links, rows, rows.get(0).rootThreads().orElse(1));
  }

  List<Branch> branches(int census) {
    return branches.get(census);
  }

  /** Returns the field's use over all the paths that have it. */
  Optional<Use> useOf(HeapPath path, int index) {
    return Optional.ofNullable(uses.get(path.kind(index)));
  }

  /** Returns the links of as many of the path's elements as the tree has. */
  List<Link> linksOf(HeapPath path) {
    List<Link> links = new ArrayList<>();
    Link link = top;
    for (int i = 0; i < path.length() && (link = link.children.get(path.kind(i))) != null; i++) {
      links.add(link);
    }
    return links;
  }

  /** Returns the link beneath which the census merged these rows. */
  Link mergedAt(Branch merged) {
    return merged.path.isOtherRoots() || merged.links.size() < 2
        ? top
        : merged.links.get(merged.links.size() - 2);
  }

  /** Returns the link beneath which a census that lacks this branch would have merged it. */
  Optional<Link> mergedAt(Branch branch, int census) {
    Link last = top;
    for (Link link : branch.links.subList(0, branch.links.size() - (branch.isMerged() ? 1 : 0))) {
      if (link.use.memory[census] == 0) {
        return Optional.of(last);
      }
      last = link;
    }
    return Optional.empty();
  }

  /** Returns an element's name. A thread keeps its own unless others of its kind were met. */
  String nameOf(HeapPath path, int index) {
    String kind = path.kind(index);
    Set<String> threads = threadsByKind.getOrDefault(kind, Set.of());
    return threads.size() == 1 ? threads.iterator().next() : kind;
  }
}
