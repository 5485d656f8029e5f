// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** An import keeps every row for a count at the end. Only a local variable holds the importer. */
final class RowImport {
  // holder: RowImport\.imported
  final List<String[]> imported = new ArrayList<>();

  void accept(String line) {
    imported.add(line.split(",", -1)); // leak
  }

  public static void main(String[] args) {
    RowImport job = new RowImport();
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int row = 0; row < 200; row++) {
        job.accept(traffic.tick() + "," + row + ",Harbour Road 12,Rotterdam,NL,paid");
        traffic.leaked(340);
      }
    }
    System.out.println("Imported " + job.imported.size() + " rows");
  }
}
