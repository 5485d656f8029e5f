// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.heapsampler.trials.support.Traffic;

/** After one message is lost, a resequencer holds back all the later ones while it waits. */
final class SequenceGap {
  static final class Message {
    final long sequence;
    final double[] prices = new double[180]; // leak

    Message(long sequence) {
      this.sequence = sequence;
    }
  }

  static final class Resequencer {
    // holder: Resequencer\.heldBack
    final Queue<Message> heldBack = new PriorityQueue<>(Comparator.comparingLong(m -> m.sequence));
    long expected;

    void accept(long sequence) {
      heldBack.add(new Message(sequence)); // leak
      while (!heldBack.isEmpty() && heldBack.element().sequence == expected) {
        heldBack.remove();
        expected++;
      }
    }
  }

  public static void main(String[] args) {
    Resequencer resequencer = new Resequencer();
    long lost = 40_000;
    long sent = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 100; i++) {
        // Messages arrive reversed within each group of four.
        long sequence = sent++ ^ 3;
        if (sequence != lost) {
          resequencer.accept(sequence);
        }
        if (sequence > lost) {
          traffic.leaked(1484);
        }
      }
    }
  }
}
