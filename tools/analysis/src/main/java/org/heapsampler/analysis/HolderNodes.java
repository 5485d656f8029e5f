// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/** Builds one node of a {@link HolderTree}, and those beneath it. */
final class HolderNodes {
  private static final int LEVELS = 3;
  private static final int CHILDREN = 4;
  private static final int GRANDCHILDREN = 1;
  private static final int CLASSES = 3;

  /** A child or a class is left out if it has less than this part of its holder. */
  private static final double LEAST_PART = 0.05;

  /** A child is also left out if it has less than this part of the heap. */
  private static final double LEAST_SHARE = 0.01;

  private static final Comparator<HolderTree.Node> LARGEST_FIRST =
      Comparator.comparingLong((HolderTree.Node node) -> -node.amount().memory())
          .thenComparing(HolderTree.Node::name);

  private final Map<String, HolderNodes> children = new HashMap<>();
  private final Map<String, Amount> classes = new HashMap<>();
  private final Crowds crowds = new Crowds();
  private Amount amount = Amount.NONE;
  private List<String> route = List.of();
  private long routeMemory;

  /** Whether it is a library's field within the entries of a holder. */
  private boolean isDetail;

  private HolderNodes() {}

  static List<HolderTree.Node> of(Profile census, Amount total) {
    CensusHolders holders = new CensusHolders(List.of(census));
    HolderNodes top = new HolderNodes();
    for (CensusPaths.Branch branch : holders.paths().branches(0)) {
      Holders.Choice choice = holders.choose(branch.path());
      HolderNodes node = top;
      for (int stop : stops(choice, holders)) {
        boolean isFirst = node == top;
        String name =
            holders.paths().nameOf(choice.path(), stop)
                + (isFirst ? Holders.weakness(choice.path()) : "");
        node = node.children.computeIfAbsent(name, unused -> new HolderNodes());
        node.add(branch, isFirst ? stop : 0);
        node.isDetail = stop > choice.index() && !holders.isApplications(choice.path(), stop);
      }
    }
    return top.finishedChildren(0, Math.round(LEAST_SHARE * total.memory()), CHILDREN);
  }

  /**
   * Returns the elements of a path that are worth a line: the application's field before a
   * library's holder, the holder, and the application's fields after it or else a library's first.
   */
  private static List<Integer> stops(Holders.Choice choice, CensusHolders holders) {
    HeapPath path = choice.path();
    List<Integer> stops = new ArrayList<>(List.of(choice.index()));
    if (!holders.isApplications(path, choice.index())) {
      for (int i = choice.index() - 1; i >= 0 && stops.size() == 1; i--) {
        if (holders.isApplications(path, i) && (i == 0 || !holders.isCrowded(path, i))) {
          stops.add(0, i);
        }
      }
    }
    int known = stops.size();
    int firstOther = -1;
    for (int i = choice.index() + 1; i < path.length() && stops.size() < LEVELS; i++) {
      if (holders.isApplications(path, i)) {
        if (!path.staysInClass(i)) {
          stops.add(i);
        }
      } else if (firstOther < 0 && path.isField(i) && !Names.isJdk(path.field(i))) {
        firstOther = i;
      }
    }
    if (stops.size() == known && firstOther >= 0) {
      stops.add(firstOther);
    }
    return stops;
  }

  /** Takes the index of this node's element if its route is to be shown, and else 0. */
  private void add(CensusPaths.Branch branch, int index) {
    long before = amount.memory();
    for (Row row : branch.rows()) {
      Amount part = Amount.of(row);
      amount = amount.plus(part);
      classes.merge(Rows.className(row), part, Amount::plus);
    }
    crowds.add(branch);
    if (amount.memory() - before > routeMemory) {
      routeMemory = amount.memory() - before;
      route = Outline.route(branch.path(), index);
    }
  }

  private List<HolderTree.Node> finishedChildren(long least, long leastBeneath, int mostBeneath) {
    List<HolderTree.Node> nodes = new ArrayList<>();
    children.forEach(
        (name, child) -> {
          // A detail that has nearly all of its holder says nothing new.
          boolean repeats = child.isDetail && child.amount.memory() >= 0.9 * amount.memory();
          if (child.amount.memory() >= least && !repeats) {
            nodes.add(child.finished(name, leastBeneath, mostBeneath));
          }
        });
    nodes.sort(LARGEST_FIRST);
    return List.copyOf(nodes);
  }

  private HolderTree.Node finished(String name, long leastChild, int mostChildren) {
    long leastPart = Math.round(LEAST_PART * amount.memory());
    List<HolderTree.Part> parts = new ArrayList<>();
    classes.forEach((className, part) -> parts.add(new HolderTree.Part(className, part)));
    parts.sort(
        Comparator.comparingLong((HolderTree.Part part) -> -part.amount().memory())
            .thenComparing(HolderTree.Part::name));
    int shown = 1;
    while (shown < Math.min(CLASSES, parts.size())
        && parts.get(shown).amount().memory() >= leastPart / 10) {
      shown++;
    }
    List<HolderTree.Node> beneath =
        finishedChildren(Math.max(leastChild, leastPart), leastChild, GRANDCHILDREN);
    return new HolderTree.Node(
        name,
        amount,
        route,
        crowds.threads(),
        crowds.classLoaders(),
        List.copyOf(parts.subList(0, shown)),
        beneath.subList(0, Math.min(mostChildren, beneath.size())));
  }
}
