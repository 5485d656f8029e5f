// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts the successive profiles of one recording to the size that Pyroscope accepts, 16,000 rows and
 * 4 MiB, so that the totals stay exact and no row's {@code alloc_*} ever falls.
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
  // The four budgets add up to 15,900 rows and 4,000 KiB, which leaves room for the comments.
  private static final int KIB = 1024;
  private static final int OWN_ROWS = 9000;
  private static final int LIVE_ROWS = 3000;

  /** Once this share of the own rows is used, the rest is kept for heavy stacks. */
  private static final double OPEN_SHARE = 0.75;

  private static final double HEAVY_SHARE_OF_BYTES = 0.001;

  private final String recordingId;
  private final Set<Long> paid = new HashSet<>();
  private final Budget ownBudget = new Budget(OWN_ROWS, 2600 * KIB, paid);
  private final List<Fold> folds =
      List.of(
          new Fold(8, new Budget(2500, 450 * KIB, paid), new HashSet<>()),
          new Fold(1, new Budget(1400, 250 * KIB, paid), new HashSet<>()));

  /** For each stack with a row of its own, what it allocated before it got one. */
  private final Map<Long, Counts> leftFolded = new HashMap<>();

  private boolean hasFolded;

  /** The rows that count stacks by this many innermost frames. */
  private record Fold(int depth, Budget budget, Set<Long> rows) {}

  Cut(String recordingId) {
    this.recordingId = recordingId;
  }

  String recordingId() {
    return recordingId;
  }

  Scrape apply(Dump dump) throws IOException {
    Survey survey = new Survey();
    dump.forEachRow(row -> survey.add(Stack.of(row.stack()), Counts.of(row)));
    Set<Long> newcomers = survey.admitNewcomers();
    Set<Long> visitors = survey.chooseLiveVisitors(newcomers);
    boolean pastIsFolded = hasFolded;

    Scrape scrape = new Scrape(dump.header());
    dump.forEachRow(
        row -> {
          Stack stack = Stack.of(row.stack());
          Counts counts = Counts.of(row);
          if (leftFolded.containsKey(stack.key()) || newcomers.contains(stack.key())) {
            scrape.add(stack, counts);
          } else if (visitors.contains(stack.key())) {
            scrape.add(stack, counts.inUse());
            fold(stack, counts.allocated(), scrape);
          } else {
            fold(stack, counts, scrape);
          }
        });

    for (Scrape.Line line : scrape.lines()) {
      long key = line.stack().key();
      if (newcomers.contains(key)) {
        leftFolded.put(key, pastIsFolded ? line.counts().allocated() : Counts.ZERO);
      }
      Counts left = leftFolded.getOrDefault(key, Counts.ZERO);
      scrape.add(line.stack(), Counts.ZERO.minus(left));
      fold(line.stack(), left, scrape);
    }
    return scrape;
  }

  private void fold(Stack stack, Counts counts, Scrape scrape) {
    if (!counts.isZero()) {
      hasFolded = true;
      scrape.addFolded(foldedRow(stack), counts);
    }
  }

  private Stack foldedRow(Stack stack) {
    for (Fold fold : folds) {
      Stack row = stack.folded(fold.depth());
      if (fold.rows().contains(row.key()) || fold.budget().takeOrClose(row)) {
        fold.rows().add(row.key());
        return row;
      }
    }
    return Stack.FOLDED;
  }

  /** The first pass over a profile, which weighs the stacks that have no row yet. */
  private final class Survey {
    private final HeaviestStacks byAllocation = new HeaviestStacks(OWN_ROWS);
    private final HeaviestStacks byUse = new HeaviestStacks(2 * LIVE_ROWS);
    private long allocatedBytes;

    void add(Stack stack, Counts counts) {
      allocatedBytes += counts.allocSpace();
      if (!leftFolded.containsKey(stack.key())) {
        byAllocation.add(stack, counts.allocSpace());
        byUse.add(stack, counts.inuseSpace());
      }
    }

    Set<Long> admitNewcomers() {
      Set<Long> newcomers = new HashSet<>();
      for (HeaviestStacks.Weighted candidate : byAllocation.heaviestFirst()) {
        boolean heavy = candidate.weight() >= allocatedBytes * HEAVY_SHARE_OF_BYTES;
        if ((heavy || ownBudget.isUsedLessThan(OPEN_SHARE)) && ownBudget.take(candidate.stack())) {
          newcomers.add(candidate.stack().key());
        }
      }
      return newcomers;
    }

    Set<Long> chooseLiveVisitors(Set<Long> newcomers) {
      Budget budget = new Budget(LIVE_ROWS, 700 * KIB, new HashSet<>(paid));
      Set<Long> visitors = new HashSet<>();
      for (HeaviestStacks.Weighted candidate : byUse.heaviestFirst()) {
        if (!newcomers.contains(candidate.stack().key()) && budget.take(candidate.stack())) {
          visitors.add(candidate.stack().key());
        }
      }
      return visitors;
    }
  }
}
