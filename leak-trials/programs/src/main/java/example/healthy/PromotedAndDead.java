// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import org.heapsampler.trials.support.Traffic;

/** A steady ring whose entries outlive a small young generation, and so die in the old one. */
final class PromotedAndDead {
  // options: -Xms1g -Xmn24m
  static final byte[][] ring = new byte[3000][];

  public static void main(String[] args) {
    int next = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 30; i++) {
        ring[next++ % ring.length] = new byte[10_000];
      }
    }
  }
}
