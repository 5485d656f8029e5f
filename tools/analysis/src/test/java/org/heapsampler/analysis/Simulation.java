// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.heapsampler.api.Profile;

/**
 * The profiles that a recording of 100 seconds would give of a model, drawn from a seed. A real JVM
 * gives one draw in a hundred seconds, and the judge's rates of error take hundreds.
 */
final class Simulation {
  static final int SECONDS = 100;
  private static final long RATE = 512 * 1024;

  /** An object that was sampled, with its times in seconds. */
  private record Sample(int line, double born, double dies) {}

  private final SplittableRandom random;
  private final List<Sample> samples = new ArrayList<>();
  private final List<String> comments = new ArrayList<>();
  private double busyUntil = SECONDS;

  Simulation(long seed) {
    random = new SplittableRandom(seed);
  }

  /**
   * Adds the objects of a line.
   *
   * @param pace samples a second at each time; at most 20
   * @param death when an object dies that was born at this time
   */
  Simulation dying(int line, DoubleUnaryOperator pace, DoubleUnaryOperator death) {
    double most = 20;
    for (double time = random.nextExponential() / most;
        time < SECONDS;
        time += random.nextExponential() / most) {
      if (random.nextDouble() * most < pace.applyAsDouble(time)) {
        samples.add(new Sample(line, time, death.applyAsDouble(time)));
      }
    }
    return this;
  }

  Simulation lasting(int line, DoubleUnaryOperator pace) {
    return dying(line, pace, born -> Double.MAX_VALUE);
  }

  double between(double least, double most) {
    return random.nextDouble(least, most);
  }

  double lifetime(double mean) {
    return mean * random.nextExponential();
  }

  /** The program allocates next to nothing from then on. */
  Simulation idleFrom(double second) {
    busyUntil = second;
    return this;
  }

  Simulation comment(String comment) {
    comments.add(comment);
    return this;
  }

  private int samplesIn(int second) {
    return second < busyUntil ? 1000 : 1;
  }

  /** Returns a profile after a collection at each of these seconds. The last has this trigger. */
  List<Profile> profiles(String lastTrigger, int... seconds) throws IOException {
    List<Profile> profiles = new ArrayList<>();
    for (int second : seconds) {
      ProfileSketch sketch =
          new ProfileSketch("1", RATE)
              .lasting(second)
              .taken(second, second == seconds[seconds.length - 1] ? lastTrigger : "dump")
              .comment("last_whole_heap_collection_millis: " + 1000 * second)
              .comment("samples: " + IntStream.range(0, second).map(this::samplesIn).sum())
              .comment(
                  IntStream.range(0, second)
                      .mapToObj(each -> " " + samplesIn(each))
                      .collect(
                          Collectors.joining("", "samples_over_time: each 1000000000 ns", "")));
      comments.forEach(sketch::comment);
      for (Sample sample : samples) {
        if (sample.born < second && sample.dies > second) {
          sketch
              .site(sample.line, RATE / 1024)
              .agedMillis(Math.round(1000 * (second - sample.born)));
        }
      }
      profiles.addAll(sketch.build());
    }
    return profiles;
  }
}
