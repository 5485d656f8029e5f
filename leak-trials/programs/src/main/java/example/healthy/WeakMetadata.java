// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.Map;
import java.util.WeakHashMap;
import org.heapsampler.trials.support.Traffic;

/** A WeakHashMap describes documents, of which only the last hundred are open. */
final class WeakMetadata {
  static final Map<Object, byte[]> outlines = new WeakHashMap<>();
  static final Object[] open = new Object[100];

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      Object document = new Object();
      open[traffic.tick() % open.length] = document;
      outlines.put(document, new byte[100_000]);
    }
  }
}
