// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;
import static org.heapsampler.api.SampleType.RECENT_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/** What a verdict could not have seen, and what would show it. */
final class BlindSpots {
  /** With so many samples expected, a steady leak is suspected about 99 times in 100. */
  private static final int FLOOR_SAMPLES = 20;

  private static final long LEAST_FLOOR_BYTES = 64 * 1024;

  private record Hideout(Hearing hearing, Pile pile, long bytes) {}

  private final Series series;
  private final List<Hearing> hearings;

  BlindSpots(Series series, List<Hearing> hearings) {
    this.series = series;
    this.hearings = hearings;
  }

  /** Returns the smallest leak that shows if it shares its line and holder with nothing. */
  static long leastFloor(Series series) {
    return Math.max(FLOOR_SAMPLES * series.followRate(), LEAST_FLOOR_BYTES);
  }

  /** Returns the rows that may be a leak's, but that no whole-heap collection has examined. */
  static List<Row> doubtfulRows(Series series) {
    Profile latest = series.latest();
    long half = Work.samplingMillis(latest) / 2;
    // What came lately and has met no collection is mostly garbage.
    return latest.rows().stream()
        .filter(
            row ->
                row.value(INUSE_SPACE) > row.value(REACHABLE_SPACE)
                    || (row.value(RECENT_SPACE) > 0 && Timeline.birthMillis(latest, row) < half))
        .toList();
  }

  /**
   * A heap that is mostly older than the recording comes first, unless censuses have covered it.
   */
  List<String> sentences(boolean hasCensuses) {
    if (series.isNative()) {
      return ofNativeMemory();
    }
    Profile profile =
        hearings.isEmpty() ? series.latest() : Series.last(hearings).piles().end().profile();
    HeapUse heap = series.heapUse(profile);
    List<String> sentences = new ArrayList<>(List.of(floor()));
    Stream.of(sinceCollection(), exitOnly(), oneThread())
        .flatMap(Optional::stream)
        .forEach(sentences::add);
    if (hasCensuses) {
      return sentences;
    }
    sentences.add(
        heap.older() > heap.recorded() + leastFloor(series) ? 0 : sentences.size(),
        olderPart(profile, heap));
    return sentences;
  }

  private List<String> ofNativeMemory() {
    List<String> sentences = new ArrayList<>();
    hearings.stream()
        .reduce((earlier, later) -> later)
        .flatMap(this::largestCleared)
        .ifPresent(sentences::add);
    sentences.add(floor());
    if (Recordings.exited(series.latest()) && series.checkpoints().size() == 1) {
      sentences.add("It saw native memory only at the exit, without what was freed just before.");
    }
    sentences.add(
        "The native recording cannot see mmap (mapped files, thread stacks), allocators linked into a library, the JVM's own malloc, what the allocator keeps after a free, or anything from before its start.");
    return sentences;
  }

  /** Whoever sees a large line that is no suspect will ask why. */
  private Optional<String> largestCleared(Hearing hearing) {
    Piles piles = hearing.piles();
    return hearing.cleared().stream()
        .filter(
            pile -> pile.bytes() >= leastFloor(series) && !pile.isMostly(Exhaustion.METASPACE::has))
        .max(Comparator.comparingLong(Pile::bytes))
        .map(
            pile ->
                "The %s from %s is no suspect: %s"
                    .formatted(
                        Units.bytes(pile.bytes()),
                        piles.lineOf(piles.typicalRow(pile)),
                        whyCleared(pile)));
  }

  private static String whyCleared(Pile pile) {
    if (Cleanup.of(pile).filter(cleanup -> cleanup.isGarbage(pile)).isPresent()) {
      return "garbage collections free it. But it piles up between them, and counts against a container's limit.";
    }
    return pile.mostDied() <= pile.bytes() / 10 && pile.historyShowsFewDeaths()
        ? "it does not grow steadily. A pool that has filled looks so, but so does a leak that has stopped."
        : "it is freed about as fast as it is allocated.";
  }

  private String floor() {
    long least = leastFloor(series);
    String time = Units.millis(Work.samplingMillis(series.latest()));
    String leak = series.isNative() ? "A native leak" : "A leak";
    Optional<Hideout> worst =
        hearings.stream()
            .flatMap(
                hearing ->
                    hearing.cleared().stream()
                        .map(pile -> new Hideout(hearing, pile, hearing.judge().mostHidden(pile))))
            .filter(hideout -> hideout.bytes > 1.25 * least)
            .max(Comparator.comparingLong(Hideout::bytes));
    if (worst.isEmpty()) {
      String text =
          "%s of under %s in these %s might not have shown"
              .formatted(leak, Units.bytes(least), time);
      return text + (series.followRate() == 0 ? "." : ", for too few samples. " + lowerRate());
    }
    Piles piles = worst.get().hearing.piles();
    Pile pile = worst.get().pile;
    return "%s of under %s in these %s could hide among the %s from %s; elsewhere, one of under %s. %s"
        .formatted(
            leak,
            Units.bytes(worst.get().bytes),
            time,
            Units.bytes(pile.bytes()),
            piles.lineOf(piles.typicalRow(pile)),
            Units.bytes(least),
            worst.get().hearing.judge().needsSeries(pile)
                ? "Objects replace each other there, so only a later profile can show whether they are getting more."
                : "A longer recording shows a slower one.");
  }

  private String lowerRate() {
    return series.followRate() > series.latest().rate()
        ? "A higher -XX:HeapSamplingMaxMemory shows a smaller one."
        : "A lower rate shows a smaller one, and a longer recording a slower one.";
  }

  private Optional<String> sinceCollection() {
    long doubtful = Rows.unexamined(doubtfulRows(series));
    if (doubtful < leastFloor(series) / 2
        || series.unexaminedMillis() < Work.samplingMillis(series.latest()) / 10) {
      return Optional.empty();
    }
    return Optional.of(
        "No whole-heap collection has examined the %s that survived in the last %s. %s"
            .formatted(
                Units.bytes(doubtful),
                Units.millis(series.unexaminedMillis()),
                Obstacles.howToCollect(series.latest())));
  }

  private Optional<String> exitOnly() {
    return Recordings.exited(series.latest())
            && series.checkpoints().size() == 1
            && series.latest().comments("collection").contains("done")
        ? Optional.of(
            "It saw the heap only at the exit, without what `main` or a shutdown hook had let go.")
        : Optional.empty();
  }

  private Optional<String> oneThread() {
    return series.latest().comment("only_thread").map("Only thread %s was recorded."::formatted);
  }

  private String olderPart(Profile profile, HeapUse heap) {
    if (profile.numericComment("heap_used").isEmpty()) {
      return "The profile does not say how much of the heap is older than the recording.";
    }
    if (heap.older() < Math.max(leastFloor(series), 4 << 20)) {
      return "The recording covers the whole heap%s."
          .formatted(
              heap.older() == 0
                  ? ""
                  : ", but for " + Units.bytes(heap.older()) + " that may be older");
    }
    return "The recording explains %s of the heap's %s. The rest is older, or garbage; only a recording from the JVM's start shows what allocated it, and `heapsampler census` shows what holds it."
        .formatted(Units.bytes(heap.recorded()), Units.bytes(heap.recorded() + heap.older()));
  }
}
