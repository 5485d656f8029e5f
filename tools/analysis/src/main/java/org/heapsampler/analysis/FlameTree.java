// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import org.heapsampler.api.SampleType;

/**
 * The widest frames of a flame graph, so that a page stays small however large the profile is. A
 * frame that is left out still counts in its parent, so every width shown is exact.
 */
final class FlameTree {
  static final int MAX_NODES = 12_000;
  private static final int ENDED = -1;

  /**
   * One frame.
   *
   * @param parent its index in the result; -1 for the root
   * @param values one for each type; with a base, then the base's in the same order
   */
  record Node(int parent, int name, List<Long> values) {}

  /**
   * A frame that may become a node. Its stacks are those in {@code order} from one index to
   * another.
   */
  private record Candidate(Node node, int depth, int from, int to, double share) {}

  private final List<Stacks.Stack> stacks = new ArrayList<>();
  private final int baseStart;
  private final List<SampleType> types;
  private final boolean inverted;

  /** Indices of stacks. The upper half of each holds the name by which it was last sorted. */
  private final long[] order;

  private FlameTree(
      List<Stacks.Stack> now, List<Stacks.Stack> base, List<SampleType> types, boolean inverted) {
    stacks.addAll(now);
    stacks.addAll(base);
    this.baseStart = now.size();
    this.types = types;
    this.inverted = inverted;
    this.order = LongStream.range(0, stacks.size()).toArray();
  }

  /** Returns the nodes, each after its parent. An inverted tree starts at the innermost frames. */
  static List<Node> of(
      List<Stacks.Stack> stacks,
      List<Stacks.Stack> base,
      List<SampleType> types,
      boolean inverted,
      int maxNodes) {
    return new FlameTree(stacks, base, types, inverted).grow(maxNodes);
  }

  private List<Node> grow(int maxNodes) {
    Node root = new Node(-1, -1, boxed(sum(0, order.length)));
    List<Node> nodes = new ArrayList<>();
    PriorityQueue<Candidate> widest =
        new PriorityQueue<>(Comparator.comparingDouble(candidate -> -candidate.share));
    widest.add(new Candidate(root, 0, 0, order.length, 1));
    while (!widest.isEmpty() && nodes.size() < maxNodes) {
      Candidate parent = widest.remove();
      nodes.add(parent.node);
      sortByNextName(parent);
      for (int from = parent.from, to; from < parent.to; from = to) {
        int name = nameAt(from);
        to = from + 1;
        while (to < parent.to && nameAt(to) == name) {
          to++;
        }
        if (name != ENDED) {
          Node child = new Node(nodes.size() - 1, name, valuesWithin(parent, from, to));
          widest.add(new Candidate(child, parent.depth + 1, from, to, share(child, root.values)));
        }
      }
    }
    return nodes;
  }

  private void sortByNextName(Candidate parent) {
    for (int i = parent.from; i < parent.to; i++) {
      int index = (int) order[i];
      Stacks.Stack stack = stacks.get(index);
      int level = inverted ? parent.depth : stack.depth() - 1 - parent.depth;
      long name = parent.depth < stack.depth() ? stack.nameAt(level) : ENDED;
      order[i] = (name << 32) | index;
    }
    Arrays.sort(order, parent.from, parent.to);
  }

  private int nameAt(int position) {
    return (int) (order[position] >> 32);
  }

  /** Most children hold nearly all of their parent's stacks, so it is quicker to sum the others. */
  private List<Long> valuesWithin(Candidate parent, int from, int to) {
    if (2 * (to - from) < parent.to - parent.from) {
      return boxed(sum(from, to));
    }
    long[] values = sum(parent.from, from);
    long[] after = sum(to, parent.to);
    Arrays.setAll(values, i -> parent.node.values.get(i) - values[i] - after[i]);
    return boxed(values);
  }

  private long[] sum(int from, int to) {
    long[] sums = new long[types.size() * (baseStart == stacks.size() ? 1 : 2)];
    for (int position = from; position < to; position++) {
      int index = (int) order[position];
      int firstColumn = index < baseStart ? 0 : types.size();
      for (int i = 0; i < types.size(); i++) {
        sums[firstColumn + i] += stacks.get(index).row().value(types.get(i));
      }
    }
    return sums;
  }

  private static List<Long> boxed(long[] values) {
    return Arrays.stream(values).boxed().toList();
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
