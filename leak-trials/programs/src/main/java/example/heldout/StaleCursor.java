// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import org.heapsampler.trials.support.Traffic;

/** A paused reader of a linked change feed keeps every change that comes after its position. */
final class StaleCursor {
  static final class Change {
    final char[] document;
    Change next;

    Change(int length) {
      document = new char[length]; // leak
    }
  }

  static final class Reader {
    // holder: Reader\.position
    Change position;

    Reader(Change position) {
      this.position = position;
    }

    void catchUp() {
      while (position.next != null) {
        position = position.next;
      }
    }
  }

  static Change latest = new Change(0);
  static final Reader indexer = new Reader(latest);
  static final Reader replicator = new Reader(latest);

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 150; i++) {
        latest.next = new Change(100 + i); // leak
        latest = latest.next;
      }
      indexer.catchUp();
      if (traffic.tick() < 50) {
        replicator.catchUp();
      } else {
        traffic.leaked(150 * 392);
      }
    }
  }
}
