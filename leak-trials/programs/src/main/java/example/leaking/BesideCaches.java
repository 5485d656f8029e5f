// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.heapsampler.trials.support.Traffic;

/** A modest leak of receipts, beside two bounded caches that are each much larger. */
final class BesideCaches {
  static final byte[][] images = new byte[2000][];
  static final Deque<char[]> pages = new ArrayDeque<>();

  // holder: BesideCaches\.receipts
  static final List<long[]> receipts = new ArrayList<>();

  public static void main(String[] args) {
    Random random = new Random(3);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 20; i++) {
        int slot = random.nextInt(images.length);
        if (images[slot] == null || random.nextInt(4) == 0) {
          images[slot] = new byte[50_000];
        }
        pages.add(new char[10_000]);
        if (pages.size() > 3000) {
          pages.remove();
        }
        receipts.add(new long[200]); // leak
        traffic.leaked(1600);
      }
    }
  }
}
