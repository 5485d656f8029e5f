// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.heapsampler.trials.support.Traffic;

/** A table of order books never evicts, but the market has only so many instruments. */
final class InstrumentTable {
  static final class Book {
    final long[] bids = new long[128];
    final long[] asks = new long[128];
  }

  static final Map<String, Book> books = new ConcurrentHashMap<>();

  public static void main(String[] args) {
    Random random = new Random(14);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 300; i++) {
        Book book = books.computeIfAbsent("SYM" + random.nextInt(25_000), _ -> new Book());
        long[] side = random.nextBoolean() ? book.bids : book.asks;
        side[random.nextInt(side.length)]++;
      }
    }
  }
}
