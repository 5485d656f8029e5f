// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary A leak that starts long after the memory limit was reached keeps its caller
 * @requires vm.jvmti & vm.continuations
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -XX:HeapSamplingMaxMemory=8m TestLateLeak
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rate 0 stands in for time: a million samples are half a terabyte at the default rate. */
public class TestLateLeak {
  private static final int LEAKS = 200;
  private static final String FOLDED = "[folded]";
  private static final String LEAK = "TestLateLeak.leakThroughJdk";
  private static final String TEXT = "x".repeat(100_000);
  private static final List<Object> LEAKED = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    Cases.run(TestLateLeak.class, args);
  }

  /** The bytes are allocated more than eight frames deep in the JDK. */
  private static void leakThroughJdk() {
    LEAKED.add(
        Stream.of(TEXT).collect(Collectors.groupingBy(String::length, Collectors.joining())));
  }

  private static void leakThroughLibrary() {
    LEAKED.add(Allocate.arrays(1, 4096));
  }

  /** A service with a thread for each request. A few stacks are common, and very many are rare. */
  private static void serve(int requests, int samplesEach, Runnable extra) {
    SplittableRandom random = new SplittableRandom(requests);
    Runnable request =
        () -> {
          for (int i = 0; i < samplesEach; i++) {
            Allocate.garbageAtEndOf((int) Math.pow(1e7, random.nextDouble()), 24, 16);
          }
          extra.run();
        };
    for (int i = 0; i < requests; i++) {
      Threads.virtual(1, request);
    }
  }

  private static void leakLate(Runnable leak) {
    LEAKED.clear();
    leak.run();
    serve(2000, 500, () -> {});
    serve(LEAKS, 100, leak);
  }

  @Case
  static void leakDeepInTheJdkKeepsItsCaller() {
    for (String threads : List.of("threads=false", "threads=true")) {
      try (Recording recording =
          Recording.of("rate=0 " + threads, () -> leakLate(TestLateLeak::leakThroughJdk))) {
        Profile profile = recording.peek();
        Check.equal("true", profile.comments().text("memory_limit_reached"), "the limit");
        // Each call fills a builder with the text, and then copies that.
        Rows leak = profile.rows().where(row -> row.number("bytes") > TEXT.length());
        Rows folded = leak.under(LEAK).where(row -> row.names().contains(FOLDED));
        // A newcomer may first have to outvote another stack, by halving its count up to 20 times.
        Check.between(
            2 * (LEAKS - 20),
            2 * LEAKS,
            folded.sum(ALLOC_OBJECTS),
            "arrays with their caller, " + threads);
        for (Row row : folded.list()) {
          List<String> names = row.names();
          Check.equal(FOLDED, names.get(names.indexOf(LEAK) - 1), "the gap inside " + names);
          Check.equal(FOLDED, names.getLast(), "the root");
        }
      }
    }
  }

  @Case
  static void agentGetsTheSameFramesWithoutTheMarks() {
    try (Environment environment = Environment.capable()) {
      environment.start(0, 0);
      leakLate(TestLateLeak::leakThroughLibrary);
      environment.stop();
      // Each leak but the first is made in a virtual thread, whose whole stack starts with "enter".
      Traces leak =
          environment
              .live()
              .where(
                  trace ->
                      trace.size() == 4096
                          && !trace.methodNames().contains("main")
                          && !trace.methodNames().contains("enter"));
      Check.atLeast(1, leak.count(), "folded samples");
      for (Trace trace : leak.list()) {
        Check.equal("array", trace.methodNames().getFirst(), "innermost frame");
        Check.that(trace.methodNames().contains("leakThroughLibrary"), "no caller");
      }
    }
  }
}
