// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** Bursts of packet loss leave messages that lack a fragment in a table without a timeout. */
final class PartialDatagrams {
  static final int FRAGMENTS = 8;

  static final class Reassembler {
    // holder: Reassembler\.incomplete
    final Map<Long, List<byte[]>> incomplete = new HashMap<>();

    void receive(long message) {
      List<byte[]> parts = incomplete.computeIfAbsent(message, _ -> new ArrayList<>()); // leak
      parts.add(new byte[1400]); // leak
      if (parts.size() == FRAGMENTS) {
        incomplete.remove(message);
      }
    }
  }

  public static void main(String[] args) {
    Reassembler reassembler = new Reassembler();
    long message = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      boolean congested = traffic.tick() % 140 < 20;
      int arriving = congested ? FRAGMENTS - 1 : FRAGMENTS;
      for (int i = 0; i < 45; i++) {
        message++;
        for (int fragment = 0; fragment < arriving; fragment++) {
          reassembler.receive(message);
        }
        if (congested) {
          traffic.leaked(arriving * 1416L + 140);
        }
      }
    }
  }
}
