// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.heapsampler.api.SampleType;

/**
 * The widest frames of a flame graph, so that a page stays small however large the profile is. A
 * frame that is left out still counts in its parent, so every width shown is exact.
 */
final class FlameTree {
  private static final int MAX_NODES = 12_000;

  /**
   * One frame.
   *
   * @param parent its index in the result; -1 for the root
   * @param values one for each type; with a base, then the base's in the same order
   */
  record Node(int parent, int name, List<Long> values) {}

  /** A stack, and the column at which its values start. */
  private record Member(Stacks.Stack stack, int firstColumn) {}

  private record Candidate(Node node, int depth, List<Member> members, double share) {}

  private final List<SampleType> types;
  private final int columns;
  private final boolean inverted;

  private FlameTree(List<SampleType> types, int columns, boolean inverted) {
    this.types = types;
    this.columns = columns;
    this.inverted = inverted;
  }

  /** Returns the nodes, each after its parent. An inverted tree starts at the innermost frames. */
  static List<Node> of(
      List<Stacks.Stack> stacks,
      List<Stacks.Stack> base,
      List<SampleType> types,
      boolean inverted) {
    List<Member> members = new ArrayList<>();
    stacks.forEach(stack -> members.add(new Member(stack, 0)));
    base.forEach(stack -> members.add(new Member(stack, types.size())));
    return new FlameTree(types, types.size() * (base.isEmpty() ? 1 : 2), inverted).grow(members);
  }

  private List<Node> grow(List<Member> all) {
    List<Long> totals = sum(all);
    List<Node> nodes = new ArrayList<>();
    PriorityQueue<Candidate> widest =
        new PriorityQueue<>(Comparator.comparingDouble(candidate -> -candidate.share));
    widest.add(new Candidate(new Node(-1, -1, totals), 0, all, 1));
    while (!widest.isEmpty() && nodes.size() < MAX_NODES) {
      Candidate next = widest.remove();
      int index = nodes.size();
      nodes.add(next.node);
      split(next)
          .forEach(
              (name, members) -> {
                boolean whole = members.size() == next.members.size();
                Node child = new Node(index, name, whole ? next.node.values : sum(members));
                widest.add(new Candidate(child, next.depth + 1, members, share(child, totals)));
              });
    }
    return nodes;
  }

  private Map<Integer, List<Member>> split(Candidate parent) {
    Map<Integer, List<Member>> children = new HashMap<>();
    for (Member member : parent.members) {
      int depth = member.stack.depth();
      if (parent.depth < depth) {
        int name = member.stack.nameAt(inverted ? parent.depth : depth - 1 - parent.depth);
        children.computeIfAbsent(name, unused -> new ArrayList<>()).add(member);
      }
    }
    return children;
  }

  private List<Long> sum(List<Member> members) {
    long[] sums = new long[columns];
    for (Member member : members) {
      for (int i = 0; i < types.size(); i++) {
        sums[member.firstColumn + i] += member.stack.row().value(types.get(i));
      }
    }
    return Arrays.stream(sums).boxed().toList();
  }

  /** Returns the node's width under the type that makes it widest. */
  private double share(Node node, List<Long> totals) {
    double share = 0;
    for (int i = 0; i < types.size(); i++) {
      share = Math.max(share, node.values.get(i) / Math.max(1.0, totals.get(i)));
    }
    return share;
  }
}
