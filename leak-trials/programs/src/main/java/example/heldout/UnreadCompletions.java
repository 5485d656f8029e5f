// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.heapsampler.trials.support.Traffic;

/** A completion service is used as a plain executor, so nobody takes the finished results. */
final class UnreadCompletions {
  static final class Thumbnailer {
    final ExecutorService workers = Executors.newFixedThreadPool(4);

    // holder: Thumbnailer\.completions|ExecutorCompletionService\.completionQueue
    final CompletionService<int[]> completions = new ExecutorCompletionService<>(workers);

    void request(int side) {
      var _ = completions.submit(() -> render(side)); // leak
    }

    static int[] render(int side) {
      return new int[side * side]; // leak
    }
  }

  public static void main(String[] args) {
    Thumbnailer thumbnailer = new Thumbnailer();
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int side = 32; side <= 96; side += 32) {
        thumbnailer.request(side);
        traffic.leaked(4L * side * side + 72);
      }
    }
    thumbnailer.workers.shutdownNow();
  }
}
