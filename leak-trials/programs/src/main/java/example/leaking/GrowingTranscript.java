// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import org.heapsampler.trials.support.Traffic;

/** All output of a child process goes into one StringBuilder, which doubles now and then. */
final class GrowingTranscript {
  // holder: GrowingTranscript\.transcript
  static final StringBuilder transcript = new StringBuilder();

  public static void main(String[] args) {
    String line = "frame decoded, no errors; ".repeat(4);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 500; i++) {
        transcript.append(line); // leak
      }
      traffic.leaked(500L * line.length());
    }
  }
}
