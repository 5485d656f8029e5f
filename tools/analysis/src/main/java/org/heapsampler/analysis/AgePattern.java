// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Profile;

/**
 * Reads the ages of a pile. Where nothing dies, the births of the living are its growth, so even
 * one profile shows whether that keeps up, tails off as a cache's does, or has stopped.
 */
final class AgePattern {
  /** The fewest samples whose ages show a pattern, and the fewest that make it certain. */
  static final int LEAST_SAMPLES = 6;

  static final int ENOUGH_SAMPLES = 12;

  /** Anything younger than this part of the recording may be work in progress. */
  private static final double LEAST_SPAN = 0.15;

  /** A service's start may well take half of a short recording. */
  private static final double LATEST_SURE_ONSET = 2.0 / 3;

  /** How to say what the ages show. The first has a place for the time. */
  record Words(String lasting, String earlyOnesStay) {
    static Words of(Profile profile) {
      return profile.isNative()
          ? new Words(
              "it was allocated %s, and hardly any has been freed",
              "it was allocated all through the recording, and the early part is still not freed")
          : new Words(
              "its objects were born %s, and hardly any have died",
              "its objects were born all through the recording, and the early ones are still alive");
    }
  }

  private final Births births;
  private final Words words;

  AgePattern(Births births, Words words) {
    this.words = words;
    this.births = births;
  }

  /** Judges a pile of which hardly anything dies. Its growth may have begun late. */
  Optional<Finding> ofLastingObjects() {
    double onset = births.onset();
    double from = onset < 0.25 ? Clock.START_UP : onset;
    if (1 - from < LEAST_SPAN) {
      return Optional.empty();
    }
    String time =
        from == Clock.START_UP
            ? "all through the recording"
            : "through the last %.0f%% of the recording".formatted(100 * (1 - from));
    return keepsUp(from)
        .flatMap(
            isSure ->
                Finding.of(isSure && from <= LATEST_SURE_ONSET, words.lasting().formatted(time)));
  }

  /**
   * Judges a pile of which some may die. A cache that evicts keeps fewer of each earlier third. The
   * last third may be crowded with objects that are merely still in use.
   *
   * @param isKnownToGrow whether a series has shown that; then the crowd does not matter
   */
  Optional<Finding> ofOldObjects(boolean isKnownToGrow) {
    List<Estimate> thirds = births.thirds(Clock.START_UP);
    Estimate early = thirds.get(0);
    Estimate middle = thirds.get(1);
    boolean earlyOnesStay =
        early.value() >= 0.5 * middle.value()
            && Births.samples(early.plus(middle)) >= LEAST_SAMPLES
            && (isKnownToGrow || middle.value() >= 0.08 * thirds.get(2).value());
    if (!earlyOnesStay) {
      return Optional.empty();
    }
    boolean isEven =
        isKnownToGrow || thirds.get(2).value() <= early.value() + middle.value() + middle.margin();
    return keepsUp(Clock.START_UP)
        .flatMap(isSure -> Finding.of(isSure && isEven, words.earlyOnesStay()));
  }

  /** Returns nothing if the births do not keep up, and else whether that is beyond doubt. */
  private Optional<Boolean> keepsUp(double from) {
    List<Estimate> thirds = births.thirds(from);
    Estimate early = thirds.get(0);
    Estimate middle = thirds.get(1);
    Estimate late = thirds.get(2);
    double samples = Births.samples(births.between(from, 1));
    if (samples < LEAST_SAMPLES
        || late.value() == 0
        || middle.value() == 0
        || births.haveCeased(from)) {
      return Optional.empty();
    }
    // A cache that has reached two thirds of its size still grows at half its mean pace so far.
    double halfPace = (early.value() + middle.value()) / 4.0;
    boolean isSteadyAfterBurst =
        late.value() >= 0.8 * middle.value() && Births.samples(middle) >= LEAST_SAMPLES;
    if (late.value() >= halfPace || isSteadyAfterBurst) {
      return Optional.of(samples >= ENOUGH_SAMPLES && early.value() > 0);
    }
    boolean mayKeepUp =
        late.value() + late.margin(1.5) >= halfPace
            || (late.value() >= 0.6 * middle.value() && Births.samples(late) >= LEAST_SAMPLES);
    return mayKeepUp ? Optional.of(false) : Optional.empty();
  }
}
