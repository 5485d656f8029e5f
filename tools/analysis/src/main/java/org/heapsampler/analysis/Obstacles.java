// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;
import static org.heapsampler.api.SampleType.SURVIVED_SPACE;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/** Why a recording with no suspect is still no all-clear, and what would tell. */
final class Obstacles {
  private Obstacles() {}

  static Optional<String> of(Series series) {
    Profile latest = series.latest();
    if (series.isNative()) {
      return lacksAges(latest)
          ? Optional.of("the native profile has no ages. Compare two of them with `diff`.")
          : tooShort(series);
    }
    if (!latest.types().contains(REACHABLE_SPACE)) {
      return Optional.of(
          "the profile has no ages and no reachable_space. Compare two of them with `diff`.");
    }
    return unexamined(series)
        .or(() -> tooShort(series))
        .or(() -> tooFewSamples(series))
        .or(() -> fullHeap(series))
        .or(() -> goneByExit(series));
  }

  private static boolean lacksAges(Profile profile) {
    return profile.total(INUSE_SPACE) > 2 * profile.onlyLive().total(INUSE_SPACE);
  }

  /** If little has survived the young collections, no other kind is needed to rule out a leak. */
  private static Optional<String> unexamined(Series series) {
    Profile latest = series.latest();
    if (!series.checkpoints().isEmpty() && !series.isMostlyUnexamined()) {
      return Optional.empty();
    }
    List<Row> doubtful = BlindSpots.doubtfulRows(series);
    boolean isLittle = Rows.unexamined(doubtful) < BlindSpots.leastFloor(series) / 2;
    if (isLittle && latest.numericComment("collections").orElse(0) > 0) {
      return Optional.empty();
    }
    String cause =
        series.checkpoints().isEmpty()
            ? "no whole-heap collection ran during the recording, so dead objects look alive."
            : "the last whole-heap collection saw only the first %s of %s."
                .formatted(
                    Units.millis(Math.max(0, Series.last(series.checkpoints()).windowMillis())),
                    Units.millis(Work.samplingMillis(latest)));
    String most =
        isLittle
            ? ""
            : largestLine(series, doubtful, Rows::unexamined)
                .map(
                    line ->
                        " Of the %s that none has examined, the most is from %s."
                            .formatted(Units.bytes(Rows.unexamined(doubtful)), line))
                .orElse("");
    return Optional.of(cause + most + " " + howToCollect(latest));
  }

  static String howToCollect(Profile latest) {
    if (Recordings.exited(latest)) {
      return "Next time, `jcmd PID HeapSampler.dump` runs one before the exit.";
    }
    String name =
        latest
            .comment("recording_name")
            .filter(each -> !each.equals("default"))
            .map(each -> each.matches("[\\w.-]+") ? " name=" + each : " name=NAME")
            .orElse("");
    boolean pauses = WholeHeapCollection.of(latest) == WholeHeapCollection.PAUSE;
    return "`jcmd %s HeapSampler.dump%s` runs one%s, and adds its profile."
        .formatted(NextCommand.pid(latest), name, pauses ? ", in a full pause" : "");
  }

  private static Optional<String> tooShort(Series series) {
    long millis = Work.samplingMillis(series.latest());
    if (millis < 2 * Series.LEAST_WINDOW_MILLIS && !series.isJudgeable()) {
      return Optional.of(
          "it sampled for only %s, which is too short for ages to differ."
              .formatted(Units.millis(millis)));
    }
    return Optional.empty();
  }

  /** Every program at work allocates in the heap, but many hardly do outside it. */
  private static Optional<String> tooFewSamples(Series series) {
    long samples = series.latest().numericComment("samples").orElse(Long.MAX_VALUE);
    return samples >= AgePattern.ENOUGH_SAMPLES
        ? Optional.empty()
        : Optional.of(
            "there are too few samples (%d), so a leak of under %s would not show. Record while the program is at work, or with a lower rate."
                .formatted(samples, Units.bytes(BlindSpots.leastFloor(series))));
  }

  private static Optional<String> fullHeap(Series series) {
    HeapUse heap = series.heapUse(series.latest());
    if (!heap.isFull()) {
      return Optional.empty();
    }
    return Optional.of(
        heap.older() > heap.recorded()
            ? "the heap is full, but the recording explains only %s of its %s. `heapsampler census` shows what holds it. Record from the JVM's start, with -XX:StartHeapSampling or `heapsampler run`, to see what allocates it."
                .formatted(
                    Units.bytes(heap.recorded()), Units.bytes(heap.recorded() + heap.older()))
            : "the heap is full, which leaves a leak no room to show. `top` lists what fills it, and a larger heap shows whether that goes on growing.");
  }

  /** Most objects that a request makes never survive a collection, so these were kept a while. */
  private static Optional<String> goneByExit(Series series) {
    if (!Recordings.exited(series.latest()) || series.checkpoints().size() != 1) {
      return Optional.empty();
    }
    ToLongFunction<List<Row>> gone =
        rows -> {
          long survived = Rows.sum(rows, SURVIVED_SPACE);
          boolean wasKept =
              survived >= Rows.sum(rows, ALLOC_SPACE) / 4
                  && Rows.sum(rows, INUSE_SPACE) <= survived / 100;
          return wasKept && survived >= BlindSpots.leastFloor(series) / 2 ? survived : 0;
        };
    return largestLine(series, series.latest().rows(), gone)
        .map(
            line ->
                "the only profile is from the exit, and by then the program had let go of what it kept from %s. `heapsampler run` sees it before that."
                    .formatted(line));
  }

  private static Optional<String> largestLine(
      Series series, List<Row> rows, ToLongFunction<List<Row>> size) {
    return Rows.groupBy(rows, series.places(series.latest()).namer(Frame::toString))
        .entrySet()
        .stream()
        .filter(line -> size.applyAsLong(line.getValue()) > 0)
        .max(Comparator.comparingLong(line -> size.applyAsLong(line.getValue())))
        .map(Map.Entry::getKey);
  }
}
