// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.heapsampler.api.Row;

/**
 * When the objects of a pile that are still alive were born, by one {@link Clock}.
 *
 * <p>No sample counts for more than a twentieth of the pile, or the last copy of a list's array
 * would hide the pattern of its elements. Births count as random events even where every object was
 * sampled, since programs are no more regular than that.
 */
final class Births {
  private record Birth(double position, double bytes, double sampleBytes) {}

  private final List<Birth> births;
  private final double step;

  Births(Pile pile, Clock clock) {
    double most = pile.bytes() / 20.0;
    births =
        pile.alive().stream()
            .map(
                row -> {
                  double each = Math.max(row.objectBytes(), 1) * row.weight();
                  double counted = Math.min(each, most);
                  return new Birth(
                      clock.position(pile.end().birthMillis(row)),
                      row.value(pile.type()) * counted / each,
                      counted);
                })
            .sorted(Comparator.comparingDouble(Birth::position))
            .toList();
    double bytes = births.stream().mapToDouble(Birth::bytes).sum();
    step =
        births.stream().mapToDouble(birth -> birth.bytes * birth.sampleBytes).sum()
            / Math.max(bytes, 1);
  }

  /** Returns the births after the first position, up to and with the second. */
  Estimate between(double from, double to) {
    double bytes = 0;
    double variance = 0;
    for (Birth birth : births) {
      if (birth.position > from && birth.position <= to) {
        bytes += birth.bytes;
        variance += birth.bytes * birth.sampleBytes;
      }
    }
    return new Estimate(Math.round(bytes), variance, variance == 0 ? step : variance / bytes);
  }

  /** Returns the births in each third of the time from this position to the end. */
  List<Estimate> thirds(double from) {
    double third = (1 - from) / 3;
    return List.of(
        between(from, from + third), between(from + third, 1 - third), between(1 - third, 1));
  }

  /** Returns as how many equal samples the births would be just as certain. */
  static double samples(Estimate births) {
    return births.variance() == 0 ? 0 : births.value() / births.step();
  }

  /** Returns where the births after start-up begin, not counting a few strays. */
  double onset() {
    double strays = 0.03 * between(Clock.START_UP, 1).value();
    for (Birth birth : births) {
      if (birth.position > Clock.START_UP && (strays -= birth.bytes) < 0) {
        return Math.nextDown(birth.position);
      }
    }
    return 1;
  }

  /** Returns whether they have ceased, for longer than they ever paused since this position. */
  boolean haveCeased(double from) {
    for (double part : List.of(0.1, 0.2, 0.3)) {
      double length = part * (1 - from);
      Estimate since = between(1 - length, 1);
      double expected = between(from, 1 - length).value() * part / (1 - part);
      if (since.value() <= 0.15 * expected
          && since.value() + since.margin() < 0.5 * expected
          && 1.5 * longestPause(from, 1 - length) < length) {
        return true;
      }
    }
    return false;
  }

  private double longestPause(double from, double to) {
    double[] positions =
        births.stream().mapToDouble(Birth::position).filter(at -> at > from && at <= to).toArray();
    return IntStream.range(1, positions.length)
        .mapToDouble(i -> positions[i] - positions[i - 1])
        .max()
        .orElse(0);
  }

  /** Returns the true bytes that were born in each tenth of the recording's time. */
  static List<Long> byTenth(Pile pile) {
    long[] bytes = new long[10];
    Clock clock = Clock.ofTime(pile.end().windowMillis());
    for (Row row : pile.alive()) {
      bytes[Math.min((int) (10 * clock.position(pile.end().birthMillis(row))), 9)] +=
          row.value(pile.type());
    }
    return Arrays.stream(bytes).boxed().toList();
  }
}
