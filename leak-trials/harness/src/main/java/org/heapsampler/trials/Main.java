// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;

/** Usage: LEAK-TRIALS-FOLDER JDK WORK-FOLDER [--every-collector] [--rejudge] [REGEX]. */
final class Main {
  private static final List<String> COLLECTORS = List.of("G1", "Parallel", "Z");

  /** A small subject mostly sleeps. A service gets the machine to itself. */
  private static final int SMALL_ONES_PER_PROCESSOR = 3;

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    List<String> options = List.of(arguments).subList(3, arguments.length);
    Pattern chosen =
        Pattern.compile(
            options.stream().filter(option -> !option.startsWith("--")).findAny().orElse(""));
    List<Trial> trials =
        trials(
                Subject.all(Path.of(arguments[0])),
                options.contains("--every-collector"),
                Path.of(arguments[1]),
                Path.of(arguments[2]))
            .stream()
            .filter(trial -> chosen.matcher(trial.subject().set() + "/" + trial.name()).find())
            .toList();
    if (trials.isEmpty()) {
      throw new IllegalArgumentException("No trial's name has " + chosen);
    }
    int processors = Runtime.getRuntime().availableProcessors();
    if (!options.contains("--rejudge")) {
      forEach(
          trials.stream().filter(trial -> !trial.subject().isService()).toList(),
          SMALL_ONES_PER_PROCESSOR * processors,
          Trial::profile);
      forEach(
          trials.stream().filter(trial -> trial.subject().isService()).toList(), 1, Trial::profile);
    }
    forEach(trials, processors, Trial::judge);
    Score score = new Score();
    for (Trial trial : trials) {
      score.add(trial, Outcome.of(trial));
    }
    score.lines().forEach(System.out::println);
    System.exit(score.meetsGoals() ? 0 : 1);
  }

  /** Each subject takes each route. Unless all are asked for, the collectors take turns. */
  private static List<Trial> trials(
      List<Subject> subjects, boolean everyCollector, Path jdk, Path work) {
    List<Trial> trials = new ArrayList<>();
    for (Subject subject : subjects) {
      int turn = Math.floorMod(subject.name().hashCode(), COLLECTORS.size());
      for (Route route : Route.values()) {
        for (String collector :
            everyCollector ? COLLECTORS : List.of(COLLECTORS.get(turn++ % COLLECTORS.size()))) {
          trials.add(new Trial(subject, route, collector, jdk, work));
        }
      }
    }
    return trials;
  }

  private interface Step {
    void take(Trial trial) throws IOException, InterruptedException;
  }

  private static void forEach(List<Trial> trials, int threads, Step step)
      throws InterruptedException, ExecutionException {
    List<Callable<Trial>> tasks =
        trials.stream()
            .<Callable<Trial>>map(
                trial ->
                    () -> {
                      step.take(trial);
                      return trial;
                    })
            .toList();
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      for (Future<Trial> done : pool.invokeAll(tasks)) {
        done.get();
      }
    }
  }
}
