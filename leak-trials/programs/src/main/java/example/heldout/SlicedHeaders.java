// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** A catalogue keeps a short slice of each uploaded archive, and with it the whole archive. */
final class SlicedHeaders {
  // holder: SlicedHeaders\.headers
  static final List<ByteBuffer> headers = new ArrayList<>();

  static ByteBuffer receive(int size) {
    return ByteBuffer.allocate(size); // leak
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 35 == 0) {
        int size = 2_500_000 + 600_000 * (headers.size() % 4);
        headers.add(receive(size).slice(0, 64)); // leak
        traffic.leaked(size);
      }
    }
  }
}
