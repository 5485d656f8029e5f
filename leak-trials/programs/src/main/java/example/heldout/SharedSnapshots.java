// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A copy-on-write tree of pages has a fixed size, and shares nodes with its last few snapshots. */
final class SharedSnapshots {
  static final int DEPTH = 12;

  static final class Node {
    final Node left;
    final Node right;
    final byte[] page;

    Node(Node left, Node right, byte[] page) {
      this.left = left;
      this.right = right;
      this.page = page;
    }
  }

  static final Node EMPTY = new Node(null, null, null);
  static final Node[] snapshots = new Node[50];

  static Node write(Node old, int key, int depth) {
    if (depth == 0) {
      return new Node(null, null, new byte[8192]);
    }
    Node node = old == null ? EMPTY : old;
    return key % 2 == 0
        ? new Node(write(node.left, key / 2, depth - 1), node.right, null)
        : new Node(node.left, write(node.right, key / 2, depth - 1), null);
  }

  public static void main(String[] args) {
    Random random = new Random(16);
    Node root = EMPTY;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 45; i++) {
        root = write(root, random.nextInt(1 << DEPTH), DEPTH);
      }
      snapshots[traffic.tick() % snapshots.length] = root;
    }
  }
}
