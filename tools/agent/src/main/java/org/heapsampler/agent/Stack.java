// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.api.Frame;

/**
 * A stack as scrapers see it.
 *
 * @param key a hash of the frames' addresses, which is how Alloy tells stacks apart
 * @param frames innermost first
 */
record Stack(long key, List<Frame> frames) {
  private static final Frame FOLDED_FRAME = new Frame("[folded]", "", "", 0, 1);

  /** Holds what has no other place. */
  static final Stack FOLDED = of(List.of(FOLDED_FRAME));

  static Stack of(List<Frame> frames) {
    long key = 0;
    for (int level = 0; level < frames.size(); level++) {
      key = (key ^ frames.get(level).address()) * 0x9E3779B97F4A7C15L;
      key ^= key >>> 32;
    }
    return new Stack(key, frames);
  }

  /** Returns at most this many innermost frames, under the root {@code [folded]}. */
  Stack folded(int depth) {
    List<Frame> kept = new ArrayList<>(depth + 1);
    while (kept.size() < Math.min(depth, frames.size()) && !frames.get(kept.size()).isMarker()) {
      kept.add(frames.get(kept.size()));
    }
    kept.add(FOLDED_FRAME);
    return of(kept);
  }
}
