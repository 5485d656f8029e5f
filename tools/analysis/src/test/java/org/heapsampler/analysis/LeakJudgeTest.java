// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The draws are seeded, so each count is the same in every run. */
class LeakJudgeTest {
  private static final int DRAWS = 50;

  /** As {@code run}, {@code record} and {@code autogc} collect. */
  private static final List<int[]> SCHEDULES =
      List.of(
          new int[] {11, 16, 23, 28, 33, 40, 48, 58, 69, 83, 100},
          new int[] {25, 50, 75, 100},
          new int[] {7, 30, 65, 100});

  private static Arguments model(String name, UnaryOperator<Simulation> model) {
    return Arguments.of(name, model);
  }

  static Stream<Arguments> leaks() {
    return Stream.of(
        model("steady", s -> s.lasting(1, t -> 0.6)),
        model("at the stated floor", s -> s.lasting(1, t -> 0.2)),
        model("after start-up data", s -> s.lasting(1, t -> t < 20 ? 10 : 1)),
        model("starting late", s -> s.lasting(1, t -> t > 60 ? 2 : 0)),
        model("in bursts", s -> s.lasting(1, t -> t % 20 < 2 ? 10 : 0)),
        model("slowing as a square root", s -> s.lasting(1, t -> 10 / Math.sqrt(t + 1))),
        model("a queue drained at 70%", s -> s.dying(1, t -> 7, born -> born / 0.7)),
        model(
            "beside a window at its line",
            s -> s.lasting(1, t -> 1.5).dying(1, t -> 5, born -> born + 8)),
        model("until the traffic stops", s -> s.idleFrom(50).lasting(1, t -> t < 50 ? 2 : 0)),
        model(
            "until the heap is full",
            s ->
                s.comment("heap_max: " + (64 << 20))
                    .comment("heap_used: " + (63 << 20))
                    .lasting(1, t -> t < 55 ? 2.2 : 0)),
        model(
            "spread over a dozen lines",
            s ->
                IntStream.range(1, 13)
                    .mapToObj(line -> s.lasting(line, t -> 0.035))
                    .toList()
                    .get(0)));
  }

  static Stream<Arguments> innocents() {
    return Stream.of(
        model("start-up data", s -> s.lasting(1, t -> t < 30 ? 4 : 0)),
        model("a cache that filled", s -> s.lasting(1, t -> t < 60 ? 2 : 0)),
        model("a cache that nears its size", s -> s.lasting(1, t -> 8 * Math.exp(-t / 25))),
        model("a short window", s -> s.dying(1, t -> 10, born -> born + 8)),
        model("a long window", s -> s.dying(1, t -> 3, born -> born + 40)),
        model("a small window", s -> s.dying(1, t -> 0.7, born -> born + 30)),
        model("random eviction", s -> s.dying(1, t -> 6, born -> born + s.lifetime(15))),
        model("a spike that drains", s -> s.dying(1, t -> t < 50 ? 4 : 0, born -> 50 + born * 0.7)),
        model("one late table", s -> s.lasting(1, t -> t > 80 && t < 83 ? 20 : 0)));
  }

  private static Simulation batches(Simulation simulation, double period) {
    return simulation.dying(1, t -> 4, born -> period * Math.ceil(born / period));
  }

  private static List<Leaks> verdicts(UnaryOperator<Simulation> model, int[] schedule)
      throws IOException {
    List<Leaks> verdicts = new ArrayList<>();
    for (int seed = 0; seed < DRAWS; seed++) {
      verdicts.add(Leaks.of(model.apply(new Simulation(seed)).profiles("dump", schedule)));
    }
    return verdicts;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("leaks")
  void namesALeakAsOneSuspect(String name, UnaryOperator<Simulation> model) throws IOException {
    List<Long> named = new ArrayList<>();
    for (int[] schedule : SCHEDULES) {
      named.add(
          verdicts(model, schedule).stream().filter(leaks -> leaks.suspects().size() == 1).count());
    }
    assertThat(named).as(name).allMatch(count -> count >= 0.95 * DRAWS);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("innocents")
  void seldomSuspectsWhatIsBounded(String name, UnaryOperator<Simulation> model)
      throws IOException {
    List<Long> likely = new ArrayList<>();
    List<Long> suspected = new ArrayList<>();
    for (int[] schedule : SCHEDULES) {
      List<Leaks> verdicts = verdicts(model, schedule);
      likely.add(
          verdicts.stream()
              .filter(leaks -> leaks.suspects().stream().anyMatch(Suspect::strong))
              .count());
      suspected.add(verdicts.stream().filter(leaks -> !leaks.suspects().isEmpty()).count());
    }
    assertThat(likely).as("%s, likely", name).allMatch(count -> count <= 0.02 * DRAWS);
    assertThat(suspected).as("%s, suspected", name).allMatch(count -> count <= 0.1 * DRAWS);
  }

  /** A few collections that each meet a batch a little fuller show just what a backlog would. */
  @Test
  void batchesAreNeverLikelyAndManyCollectionsClearThem() throws IOException {
    UnaryOperator<Simulation> model = s -> batches(s, s.between(5, 35));

    for (int[] schedule : SCHEDULES) {
      assertThat(verdicts(model, schedule)).flatMap(Leaks::suspects).noneMatch(Suspect::strong);
    }
    assertThat(verdicts(model, SCHEDULES.get(0))).flatMap(Leaks::suspects).isEmpty();
  }

  @Test
  void leakThatIsNotNamedIsBelowTheStatedFloor() throws IOException {
    Pattern floor = Pattern.compile("leak of under ([\\d.]+) MiB");
    int unnamed = 0;
    for (int seed = 0; seed < 3 * DRAWS; seed++) {
      double pace = 0.02 * (1 + seed % 40);
      Simulation simulation =
          new Simulation(seed).lasting(1, t -> pace).dying(1 + seed % 2, t -> 8, born -> born + 12);
      Leaks leaks = Leaks.of(simulation.profiles("dump", SCHEDULES.get(seed % 3)));
      if (leaks.suspects().isEmpty()) {
        Matcher stated = floor.matcher(String.join(" ", leaks.notes()));
        assertThat(stated.find()).isTrue();
        assertThat(pace * Simulation.SECONDS / 2)
            .as("MiB leaked with seed %d", seed)
            .isLessThanOrEqualTo(Double.parseDouble(stated.group(1)));
        unnamed++;
      }
    }
    assertThat(unnamed).isPositive();
  }

  @Test
  void leakThatBeganInTheLastTenthIsNamedOnceCollectionsHaveSeenItGrow() throws IOException {
    Simulation simulation = new Simulation(1).lasting(1, t -> t > 91 ? 15 : 0);

    assertThat(Leaks.of(simulation.profiles("dump", 50, 93, 95, 97, 100)).suspects())
        .singleElement()
        .matches(Suspect::strong);
  }

  @Test
  void exitDoesNotEraseWhatTheSeriesShowed() throws IOException {
    Leaks leaks =
        Leaks.of(
            new Simulation(1).dying(1, t -> 1, born -> 95).profiles("exit", 25, 50, 75, 97, 100));

    assertThat(leaks.suspects())
        .singleElement()
        .satisfies(
            suspect -> {
              assertThat(suspect.strong()).isTrue();
              assertThat(suspect.evidence()).contains("the program let go of it only as it ended");
            });
  }

  @Test
  void growthThatStoppedWithTheTrafficIsOnlyPossible() throws IOException {
    Simulation simulation = new Simulation(1).idleFrom(50).lasting(1, t -> t < 50 ? 2 : 0);

    assertThat(Leaks.of(simulation.profiles("dump", 25, 50, 75, 100)).suspects())
        .singleElement()
        .returns(Suspect.Confidence.POSSIBLE, Suspect::confidence);
  }

  @Test
  void fullHeapThatIsOlderThanTheRecordingIsNoAllClear() throws IOException {
    Simulation late =
        new Simulation(1)
            .comment("heap_max: " + (1 << 30))
            .comment("heap_used: " + (1000 << 20))
            .dying(1, t -> 1, born -> born + 5);
    Leaks leaks = Leaks.of(late.profiles("dump", 50, 100));

    assertThat(leaks.judged()).isFalse();
    assertThat(leaks.notes())
        .singleElement()
        .asString()
        .startsWith("Cannot tell: the heap is full");
  }
}
