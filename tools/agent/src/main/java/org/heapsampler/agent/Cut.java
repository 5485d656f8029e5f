// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.heapsampler.agent.Budget.Limit;

/**
 * Cuts the successive profiles of one recording to the size that Pyroscope accepts, 16,000 rows and
 * 2 MiB, so that the totals stay exact and no row's {@code alloc_*} ever falls.
 *
 * <p>Alloy subtracts each row's last values from its new ones, so showing the largest stacks of the
 * moment would not do: as a stack entered the list, the row of the rest would fall. Instead every
 * place is given for good:
 *
 * <ul>
 *   <li>A stack gets a row of its own while there is plenty of room, and later only if it is heavy.
 *       What it allocated before that stays in the folded row that already counted it.
 *   <li>The allocations of other stacks are counted by their innermost frames, under a root {@code
 *       [folded]}. A stack never moves from one folded row to another.
 *   <li>{@code inuse_*} may fall, so the other stacks with the most live bytes are chosen anew each
 *       time, and get a row whose {@code alloc_*} is 0. This keeps a late leak in sight.
 * </ul>
 */
final class Cut {
  // The four limits add up to 15,900 rows, 16,300 locations and 2,000 KiB, which leaves room for
  // the
  // comments.
  private static final int KIB = 1024;
  private static final Limit OWN = new Limit(9000, 10_000, 1300 * KIB);
  private static final Limit FOLDED_TO_EIGHT = new Limit(2500, 2000, 225 * KIB);
  private static final Limit FOLDED_TO_ONE = new Limit(1400, 1400, 125 * KIB);
  private static final Limit LIVE = new Limit(3000, 2900, 350 * KIB);

  /** Once this share of the own rows is used, the rest is kept for heavy stacks. */
  private static final double OPEN_SHARE = 0.75;

  private static final double HEAVY_SHARE_OF_BYTES = 0.001;

  private final String recordingId;
  private final double scale;
  private final Set<Long> paid = new HashSet<>();
  private final Budget ownBudget;
  private final List<Fold> folds;

  /** For each stack with a row of its own, what it allocated before it got one. */
  private final Map<Long, Counts> leftFolded = new HashMap<>();

  private boolean hasFolded;

  /** The rows that count stacks by this many innermost frames. */
  private record Fold(int depth, Budget budget, Set<Long> rows) {}

  /** The stacks that get a row for good, and those that get one this time for their live bytes. */
  private record Choice(Set<Long> newcomers, Set<Long> visitors) {}

  /** Cuts to this part of what Pyroscope accepts. */
  Cut(String recordingId, double scale) {
    this.recordingId = recordingId;
    this.scale = scale;
    ownBudget = new Budget(OWN.times(scale), paid);
    folds =
        List.of(
            new Fold(8, new Budget(FOLDED_TO_EIGHT.times(scale), paid), new HashSet<>()),
            new Fold(1, new Budget(FOLDED_TO_ONE.times(scale), paid), new HashSet<>()));
  }

  String recordingId() {
    return recordingId;
  }

  Scrape apply(Dump dump) throws IOException {
    Choice choice = new Survey(dump).choose();
    boolean pastIsFolded = hasFolded;

    Scrape scrape = new Scrape(dump.header(), dump.tables());
    dump.forEachRow(
        (stack, counts) -> {
          if (leftFolded.containsKey(stack.key()) || choice.newcomers().contains(stack.key())) {
            scrape.add(stack, counts);
          } else if (choice.visitors().contains(stack.key())) {
            scrape.add(stack, counts.inUse());
            fold(stack, counts.allocated(), scrape);
          } else {
            fold(stack, counts, scrape);
          }
        });

    for (Scrape.Line line : scrape.lines()) {
      long key = line.stack().key();
      if (choice.newcomers().contains(key)) {
        leftFolded.put(key, pastIsFolded ? line.counts().allocated() : Counts.ZERO);
      }
      Counts left = leftFolded.getOrDefault(key, Counts.ZERO);
      scrape.add(line.stack(), Counts.ZERO.minus(left));
      fold(line.stack(), left, scrape);
    }
    return scrape;
  }

  private void fold(Stack stack, Counts counts, Scrape scrape) throws IOException {
    if (!counts.isZero()) {
      hasFolded = true;
      scrape.addFolded(foldedRow(stack, scrape.tables()), counts);
    }
  }

  private Stack foldedRow(Stack stack, DiskTables tables) throws IOException {
    for (Fold fold : folds) {
      Stack row = stack.folded(fold.depth(), tables);
      if (fold.rows().contains(row.key()) || fold.budget().takeOrClose(row, tables)) {
        fold.rows().add(row.key());
        return row;
      }
    }
    return Stack.rest(tables);
  }

  /** The first pass over a profile, which weighs the stacks that have no row yet. */
  private final class Survey {
    private final Dump dump;
    private final HeaviestStacks byAllocation = new HeaviestStacks(OWN.times(scale));

    /** Twice as many as can be shown, since some of them become newcomers. */
    private final HeaviestStacks byUse = new HeaviestStacks(LIVE.times(2 * scale));

    private long allocatedBytes;

    Survey(Dump dump) {
      this.dump = dump;
    }

    Choice choose() throws IOException {
      dump.forEachRow(this::add);
      Set<Long> newcomers = admitNewcomers();
      return new Choice(newcomers, chooseLiveVisitors(newcomers));
    }

    private void add(Stack stack, Counts counts) {
      allocatedBytes += counts.allocSpace();
      if (!leftFolded.containsKey(stack.key())) {
        byAllocation.add(stack, counts.allocSpace());
        byUse.add(stack, counts.inuseSpace());
      }
    }

    private Set<Long> admitNewcomers() throws IOException {
      Set<Long> newcomers = new HashSet<>();
      for (HeaviestStacks.Weighted candidate : byAllocation.heaviestFirst()) {
        boolean heavy = candidate.weight() >= allocatedBytes * HEAVY_SHARE_OF_BYTES;
        if ((heavy || ownBudget.isUsedLessThan(OPEN_SHARE))
            && ownBudget.take(candidate.stack(), dump.tables())) {
          newcomers.add(candidate.stack().key());
        }
      }
      return newcomers;
    }

    private Set<Long> chooseLiveVisitors(Set<Long> newcomers) throws IOException {
      Budget budget = new Budget(LIVE.times(scale), new HashSet<>(paid));
      Set<Long> visitors = new HashSet<>();
      for (HeaviestStacks.Weighted candidate : byUse.heaviestFirst()) {
        Stack stack = candidate.stack();
        if (!newcomers.contains(stack.key()) && budget.take(stack, dump.tables())) {
          visitors.add(stack.key());
        }
      }
      return visitors;
    }
  }
}
