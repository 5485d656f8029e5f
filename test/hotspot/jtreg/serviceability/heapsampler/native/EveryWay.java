// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.offheap.Blocks.EVERYTHING;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Check;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Library;
import heapsampler.offheap.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks that a library's blocks count exactly, whichever way it allocates them. */
final class EveryWay {
  /** What {@link #check} needs of a recording. */
  static final String OPTIONS = EVERYTHING + " threads=true";

  private static final int COUNT = 5;

  private EveryWay() {}

  /** The thread's name tells the ways apart, so that two profiles serve for all. */
  static void check(Recording recording, Library library) {
    String ownName = Thread.currentThread().getName();
    List<Blocks> kept = new ArrayList<>();
    for (Way way : Way.values()) {
      Thread.currentThread().setName(library.source() + " " + way);
      kept.add(Blocks.keep(library.allocator(way), COUNT, SIZE));
      Check.that(!way.isAligned() || kept.getLast().areAlignedTo(Way.ALIGNMENT), "" + way);
    }
    Thread.currentThread().setName(ownName);
    checkTotals(recording.dump(), library, COUNT);
    kept.forEach(Blocks::close);
    checkTotals(recording.dump(), library, 0);
  }

  /** The library must have allocated nothing yet. */
  static void checkFailures(Recording recording, Library library) {
    for (Way way : Way.values()) {
      Check.equal(0, library.functions().tryToAllocate(way.index(), Blocks.IMPOSSIBLE), way.name());
    }
    library.malloc().free(library.malloc().allocate(0));
    library.malloc().free(0);
    Rows rows = recording.dump().rows();
    Check.equal(List.of(), rows.from(library.source()).list(), "failed and empty allocations");
    Check.atMost(1 << 30, rows.sum(ALLOC_SPACE), "bytes from all sources");
  }

  private static void checkTotals(Profile profile, Library library, int inUse) {
    Rows all = Blocks.rows(profile, SIZE);
    for (Way way : Way.values()) {
      String name = library.source() + " " + way;
      Rows rows = all.where(row -> row.label("thread").equals(name));
      Blocks.checkExact(rows, 2 * COUNT, inUse, SIZE, name);
      if (way != Way.DLSYM) {
        Check.equal(Set.of(library.source()), rows.labels("source"), "sources of " + way);
      }
    }
  }
}
