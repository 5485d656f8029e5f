// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.RECENT_SPACE;
import static org.heapsampler.api.SampleType.SURVIVED_SPACE;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * Objects that are judged together: those of one holder, or of one line of the application.
 *
 * @param end the checkpoint at which it is judged
 * @param alive its reachable rows then
 * @param earlier its reachable rows at each checkpoint before; empty if they cannot be told from
 *     those of another pile
 * @param latest all its rows in the recording's last profile, history included; empty if they
 *     cannot be told apart, or a later collection has changed them
 */
record Pile(Checkpoint end, List<Row> alive, List<Level> earlier, List<Row> latest) {
  private static final List<String> GROWING =
      List.of("grow", "resize", "rehash", "expand", "ensureCapacity", "transfer");

  /** A pile at one checkpoint. */
  record Level(Checkpoint checkpoint, List<Row> rows) {
    SampleType type() {
      return checkpoint.type();
    }

    long millis() {
      return checkpoint.millis();
    }

    long bytes() {
      return Rows.sum(rows, type());
    }

    /** Returns the age, at the collection, of its oldest object. */
    long oldestAgeMillis() {
      return millis() - rows.stream().mapToLong(checkpoint::birthMillis).min().orElse(millis());
    }

    Estimate growthSince(Level earlier) {
      // Reachable objects are older than the collection, however much later the profile was taken.
      long gap = checkpoint.profile().duration().toMillis() - earlier.millis();
      return Change.within(earlier.rows, rows, gap, type());
    }
  }

  static Pile joining(List<Pile> piles) {
    Pile first = piles.get(0);
    int count = piles.stream().mapToInt(pile -> pile.earlier.size()).min().orElse(0);
    List<Level> levels =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Level(
                        first.earlier.get(i).checkpoint,
                        all(piles, pile -> pile.earlier.get(i).rows)))
            .toList();
    return new Pile(first.end, all(piles, Pile::alive), levels, all(piles, Pile::latest));
  }

  private static List<Row> all(List<Pile> piles, Function<Pile, List<Row>> rows) {
    return piles.stream().flatMap(pile -> rows.apply(pile).stream()).toList();
  }

  SampleType type() {
    return end.type();
  }

  long bytes() {
    return Rows.sum(alive, type());
  }

  boolean isSoft() {
    return isMostly(
        row -> row.path().orElse("").contains(HeapPath.ARROW + HeapPath.SOFT_REFERENCE));
  }

  /** Returns the earlier levels, and then that at the end. */
  List<Level> levels() {
    return Stream.concat(earlier.stream(), Stream.of(new Level(end, alive))).toList();
  }

  /** Returns whether most of its bytes are in rows that pass. */
  boolean isMostly(Predicate<Row> test) {
    return Rows.sum(alive.stream().filter(test).toList(), type()) > bytes() / 2;
  }

  List<Row> bornAfter(long millis) {
    return alive.stream().filter(row -> end.birthMillis(row) > millis).toList();
  }

  /** Returns the most that any checkpoint found alive and that has died since. */
  long mostDied() {
    List<Row> lasting = alive.stream().filter(row -> !isRegrown(row)).toList();
    long most = 0;
    for (Level level : earlier) {
      long then = Rows.sum(level.rows.stream().filter(row -> !isRegrown(row)).toList(), type());
      // A row's age is a mean over a range of 3%, so the doubt goes to the side of survival.
      long slack =
          (end.profile().duration().toMillis() - level.millis()) / 32 + Timeline.AGE_ERROR_MILLIS;
      long left =
          Rows.sum(
              lasting.stream()
                  .filter(row -> end.birthMillis(row) <= level.millis() + slack)
                  .toList(),
              type());
      most = Math.max(most, then - left);
    }
    return most;
  }

  /** With enough collections to tell the two apart, objects that died young do not count. */
  boolean historyShowsFewDeaths() {
    List<Row> rows = latest.stream().filter(row -> !isRegrown(row)).toList();
    long inUse = Rows.sum(rows, INUSE_SPACE);
    long allocated = Rows.sum(rows, ALLOC_SPACE);
    boolean knowsSurvivors =
        !end.profile().isNative() && end.profile().numericComment("collections").orElse(0) >= 8;
    return allocated > 0
        && (knowsSurvivors
            ? inUse >= 0.9 * Rows.sum(rows, SURVIVED_SPACE)
            : inUse + Rows.sum(rows, RECENT_SPACE) >= 0.9 * allocated);
  }

  /** Returns whether this is the array of a collection, which dies when the collection grows. */
  static boolean isRegrown(Row row) {
    int depth = Rows.className(row).endsWith("[]") ? Math.min(row.depth(), 4) : 0;
    for (Frame frame : row.stack().subList(0, depth)) {
      if (Names.startsWithAny(
          frame.method().substring(frame.method().lastIndexOf('.') + 1), GROWING)) {
        return true;
      }
    }
    return false;
  }
}
