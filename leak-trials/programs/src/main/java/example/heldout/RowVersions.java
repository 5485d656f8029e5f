// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.heapsampler.trials.support.Traffic;

/** A forgotten read transaction stops a multi-version table from pruning its old rows. */
final class RowVersions {
  static final class Version {
    final long commit;
    final byte[] columns = new byte[900]; // leak
    Version older;

    Version(long commit, Version older) {
      this.commit = commit;
      this.older = older;
    }
  }

  static final class Table {
    // holder: Table\.rows|Version\.older
    final Version[] rows = new Version[4000];
    final NavigableSet<Long> snapshots = new TreeSet<>();
    long commits;

    void update(int row) {
      rows[row] = new Version(++commits, rows[row]); // leak
      long oldest = snapshots.isEmpty() ? commits : snapshots.first();
      Version needed = rows[row];
      while (needed.commit > oldest && needed.older != null) {
        needed = needed.older;
      }
      needed.older = null;
    }
  }

  public static void main(String[] args) {
    Table table = new Table();
    int row = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() == 150) {
        table.snapshots.add(table.commits);
      }
      for (int i = 0; i < 80; i++) {
        table.update(row++ % table.rows.length);
      }
      if (!table.snapshots.isEmpty()) {
        traffic.leaked(80 * 952);
      }
    }
  }
}
