// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** Collects records and flushes them at 45 MB. The run ends with a batch nearly full. */
final class FlushedBatches {
  static final List<byte[]> batch = new ArrayList<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 20; i++) {
        batch.add(new byte[10_000]);
      }
      if (batch.size() >= 4500) {
        batch.clear();
      }
    }
  }
}
