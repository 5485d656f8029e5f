// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** Uploads are kept until the heap is full. The server then refuses them, and limps on. */
final class FullHeap {
  // options: -Xmx128m
  // holder: FullHeap\.uploads
  static final List<byte[]> uploads = new ArrayList<>();

  // Given up at the first error, so that the server has room to answer.
  static final List<byte[]> reserve = new ArrayList<>();

  public static void main(String[] args) {
    Traffic traffic = Traffic.begin();
    for (int i = 0; i < 600; i++) {
      reserve.add(new byte[10_000]);
    }
    for (boolean running = true; running; ) {
      try {
        running = traffic.next();
        for (int i = 0; i < 25 && !reserve.isEmpty(); i++) {
          uploads.add(new byte[10_000]); // leak
          traffic.leaked(10_000);
        }
      } catch (OutOfMemoryError e) {
        reserve.clear();
      }
    }
  }
}
