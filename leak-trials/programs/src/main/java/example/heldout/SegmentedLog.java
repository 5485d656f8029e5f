// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.heapsampler.trials.support.Traffic;

/** A log appends to large segments, and a periodic cleaner drops all but the newest few. */
final class SegmentedLog {
  static final NavigableMap<Long, ByteBuffer> segments = new TreeMap<>();

  public static void main(String[] args) {
    byte[] batch = new byte[160_000];
    ByteBuffer open = ByteBuffer.allocate(0);
    long offset = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (open.remaining() < batch.length) {
        open = ByteBuffer.allocate(4_000_000);
        segments.put(offset, open);
      }
      open.put(batch);
      offset += batch.length;
      if (traffic.tick() % 100 == 0) {
        while (segments.size() > 12) {
          segments.pollFirstEntry();
        }
      }
    }
  }
}
