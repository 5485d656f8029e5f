// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** A fast leak of thumbnails, and a slower one of errors with their stack traces. */
final class TwoLeaks {
  // holder of thumbnails: TwoLeaks\.thumbnails
  static final Map<Integer, byte[]> thumbnails = new HashMap<>();

  // holder of errors: TwoLeaks\.errors
  static final List<Exception> errors = new ArrayList<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      thumbnails.put(traffic.tick(), new byte[140_000]); // leak: thumbnails
      traffic.leaked("thumbnails", 140_000);
      for (int i = 0; i < 35; i++) {
        errors.add(new IOException("No profile in image " + i)); // leak: errors
        traffic.leaked("errors", 780);
      }
    }
  }
}
