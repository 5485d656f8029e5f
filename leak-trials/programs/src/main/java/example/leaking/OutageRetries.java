// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** All is well until a peer goes down after five seconds. From then on every upload is kept. */
final class OutageRetries {
  // holder: OutageRetries\.retries
  static final List<byte[]> retries = new ArrayList<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 6; i++) {
        retries.add(new byte[30_000]); // leak
      }
      if (traffic.tick() < 500) {
        retries.clear();
      } else {
        traffic.leaked(6 * 30_000);
      }
    }
  }
}
