// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.HashSet;
import java.util.Set;
import org.heapsampler.trials.support.Traffic;

/** A crawler remembers the text of every page in a set that no field refers to. */
final class CrawlerSeenSet {
  // holder: \[.*main.*\]
  public static void main(String[] args) {
    Set<String> seen = new HashSet<>();
    int duplicates = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 10; i++) {
        String page = traffic.tick() + "/" + i + "<p>text</p>".repeat(500); // leak
        if (seen.add(page)) {
          traffic.leaked(page.length());
        } else {
          duplicates++;
        }
      }
    }
    System.out.println(duplicates + " duplicates");
  }
}
