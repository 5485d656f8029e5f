// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.io.File;
import org.heapsampler.trials.support.Traffic;

/** Each temporary file is marked for deletion at exit, so the JDK keeps its path until then. */
final class DeleteOnExit {
  // holder: java\.io\.DeleteOnExitHook\.files
  public static void main(String[] args) {
    String folder = "spool/" + "tenant-region-archive/".repeat(30);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 40; i++) {
        new File(folder + traffic.tick() + "-" + i).deleteOnExit(); // leak
        traffic.leaked(folder.length() + 100);
      }
    }
  }
}
