// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Reads the size of a pile across the checkpoints. Where objects replace each other, only this
 * tells a queue that drains too slowly from a window that slides.
 */
final class Trend {
  private final List<Pile.Level> all;
  private final List<Pile.Level> levels; // those after start-up
  private final Pile.Level end;
  private final Clock clock;

  Trend(Pile pile, Clock clock) {
    this.clock = clock;
    this.all = pile.levels();
    this.end = Series.last(all);
    this.levels = all.stream().filter(level -> at(level) >= Clock.START_UP).toList();
  }

  private double at(Pile.Level level) {
    return clock.position(level.millis());
  }

  /** Returns the checkpoint from which the later part of the recording can be measured. */
  private Optional<Pile.Level> middle() {
    return levels.stream()
        .filter(level -> at(level) <= 0.85)
        .min(Comparator.comparingDouble(level -> Math.abs(at(level) - 0.45)));
  }

  boolean isKnown() {
    return middle().isPresent();
  }

  /** Returns the most that it can grow, at its pace of late, in the length of the recording. */
  OptionalLong mostGrowth() {
    return middle().stream()
        .mapToLong(
            level -> {
              Estimate growth = end.growthSince(level);
              return Math.round(Math.max(0, growth.value() + growth.margin()) / (1 - at(level)));
            })
        .findAny();
  }

  /** Large objects are counted exactly, so the margin alone would take any wobble for growth. */
  boolean hasGrownLately() {
    return middle()
        .filter(
            level -> {
              Estimate growth = end.growthSince(level);
              return growth.value() > Math.max((double) growth.margin(2.5), 0.05 * end.bytes());
            })
        .isPresent();
  }

  /** Judges the climb since the pile was last nearly empty. */
  Optional<Finding> climb() {
    int start = 0;
    for (int i = 0; i < levels.size() - 1; i++) {
      start = levels.get(i).bytes() <= 0.1 * end.bytes() ? i : start;
    }
    List<Pile.Level> climb = levels.subList(start, levels.size());
    long earlierPeak =
        levels.subList(0, start).stream().mapToLong(Pile.Level::bytes).max().orElse(0);
    if (!hasGrownLately()
        || end.bytes() < 1.5 * earlierPeak
        || hasFallen(climb)
        || wasFlushed(climb)
        || hasLevelledOff(climb, climb.size() <= 3)) {
      return Optional.empty();
    }
    Pile.Level first = climb.get(0);
    int rises = rises(climb);
    // A working set that is replaced whole between checkpoints rises a few times by chance.
    long before =
        climb.stream()
            .filter(level -> at(level) <= 0.8)
            .mapToLong(Pile.Level::millis)
            .max()
            .orElse(first.millis());
    boolean keepsOldObjects = end.millis() - end.oldestAgeMillis() < before;
    boolean isBeyondChance = keepsOldObjects ? rises >= 2 : rises >= 3 && climb.size() >= 5;
    boolean isHint =
        first.bytes() > 0 && (keepsOldObjects || rises >= 2) && end.bytes() >= 1.3 * first.bytes();
    if (!isBeyondChance && !isHint) {
      return Optional.empty();
    }
    return Finding.of(
        isBeyondChance && climb.size() >= 4 && at(first) <= 0.5, describe(first, climb.size()));
  }

  /** Returns how it grew after start-up, whatever the shape. */
  Optional<Finding> growth() {
    return hasGrownLately()
        ? Finding.of(false, describe(levels.get(0), levels.size()))
        : Optional.empty();
  }

  private String describe(Pile.Level first, int checkpoints) {
    return "it grew from %s to %s in %s, over %d %s"
        .formatted(
            Units.bytes(first.bytes()),
            Units.bytes(end.bytes()),
            Units.millis(end.millis() - first.millis()),
            checkpoints,
            end.checkpoint().profile().isNative() ? "profiles" : "collections");
  }

  /** A rise is growth beyond the noise over the level of the rise before. */
  private static int rises(List<Pile.Level> climb) {
    int rises = 0;
    Pile.Level top = climb.get(0);
    for (Pile.Level level : climb) {
      Estimate growth = level.growthSince(top);
      if (growth.value() > Math.max((double) growth.margin(1.5), 0.05 * top.bytes())) {
        rises++;
        top = level;
      }
    }
    return rises;
  }

  private static boolean hasFallen(List<Pile.Level> climb) {
    Pile.Level top = climb.get(0);
    for (Pile.Level level : climb) {
      Estimate growth = level.growthSince(top);
      if (-growth.value() > Math.max((double) growth.margin(3), 0.2 * top.bytes())) {
        return true;
      }
      top = growth.value() > 0 ? level : top;
    }
    return false;
  }

  /**
   * The oldest object of a backlog only gets older. That shows a flush sooner than the size does.
   */
  private static boolean wasFlushed(List<Pile.Level> climb) {
    for (int i = 1; i < climb.size(); i++) {
      // The oldest of n samples falls short of the oldest object by 5/n less than once in 100
      // times.
      double doubt =
          0.05 + 5.0 / Math.max(Rows.samples(climb.get(i).rows(), climb.get(i).type()), 1);
      if (climb.get(i).oldestAgeMillis() < (1 - doubt) * climb.get(i - 1).oldestAgeMillis()) {
        return true;
      }
    }
    return false;
  }

  boolean hasLevelledOff() {
    return hasLevelledOff(levels, false);
  }

  /**
   * Compares the pace after each checkpoint with the pace before it.
   *
   * @param usesStart whether the start of the recording, when the pile was empty, may stand in for
   *     an earlier checkpoint
   */
  private boolean hasLevelledOff(List<Pile.Level> climb, boolean usesStart) {
    Pile.Level first = climb.get(0);
    for (Pile.Level level : climb) {
      double rest = 1 - at(level);
      double before = at(level) - at(first);
      boolean fromStart = usesStart && before < 0.15;
      if (rest >= 0.1 && (fromStart || before >= 0.15)) {
        double expected =
            rest
                * (fromStart
                    ? level.bytes() / at(level)
                    : (level.bytes() - first.bytes()) / before);
        Estimate growth = end.growthSince(level);
        if (growth.value() + growth.margin(rest >= 0.3 ? 0.5 : 2) < 0.45 * expected) {
          return true;
        }
      }
    }
    return false;
  }

  /** Judges a pile that is new, by the checkpoints that have met it, however close they lie. */
  Optional<Finding> youngClimb() {
    List<Pile.Level> met = all.stream().dropWhile(level -> level.bytes() == 0).toList();
    int rises = met.size() < 3 ? 0 : rises(met);
    return rises < 2 || rises(met.subList(met.size() - 3, met.size())) == 0
        ? Optional.empty()
        : Finding.of(rises >= 3, "it began lately, and " + describe(met.get(0), met.size()));
  }

  /** Judges a pile that grows in steps, each time an array is copied into a larger one. */
  Optional<Finding> steps() {
    int rises = rises(all);
    return rises < 2 || hasFallen(all)
        ? Optional.empty()
        : Finding.of(rises >= 3 && hasGrownLately(), describe(all.get(0), all.size()));
  }
}
