// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** Keeps every decoded image, but softly, so the collector takes them when it needs the room. */
final class SoftImages {
  static final Map<Integer, SoftReference<int[]>> images = new HashMap<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      images.put(traffic.tick(), new SoftReference<>(new int[30_000]));
      images.values().removeIf(image -> image.refersTo(null));
    }
  }
}
