// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A pool grows to the highest demand so far. Demand varies at random, so new highs get rare. */
final class BufferPool {
  static final Deque<ByteBuffer> free = new ArrayDeque<>();

  public static void main(String[] args) {
    Random random = new Random(3);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      List<ByteBuffer> borrowed = new ArrayList<>();
      for (int demand = 100 + random.nextInt(300) + random.nextInt(300); demand > 0; demand--) {
        borrowed.add(free.isEmpty() ? ByteBuffer.allocate(65_536) : free.pop());
      }
      free.addAll(borrowed);
    }
  }
}
