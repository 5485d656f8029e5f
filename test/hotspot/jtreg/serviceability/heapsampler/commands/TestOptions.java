// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Options are read as people type them, or refused by name
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx128m TestOptions
 */

import static heapsampler.Commands.checkRefused;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Fields;
import heapsampler.Recording;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

public class TestOptions {
  public static void main(String[] args) throws Exception {
    Cases.run(TestOptions.class, args);
  }

  private static Fields statusAfterStart(String options) {
    try (Recording recording = Recording.start(options)) {
      return recording.status();
    }
  }

  private static void checkBadValues(Consumer<String> command, String key, String... values) {
    for (String value : values) {
      System.out.println(key + "=" + value);
      checkRefused(() -> command.accept(key + "=" + value), IllegalArgumentException.class, key);
    }
  }

  private static void checkStartRefuses(String key, String... values) {
    checkBadValues(option -> Recording.start(option).close(), key, values);
    Check.equal(List.of(), Commands.status().names(), "recordings");
  }

  @Case
  static void sizesReadAsTheJvmReadsThem() {
    Map.of(
            "0",
            0,
            "1",
            1,
            "4097",
            4097,
            "512k",
            512 << 10,
            "512K",
            512 << 10,
            "1m",
            1 << 20,
            "0.5m",
            512 << 10,
            "1.5K",
            1536,
            "1G",
            1 << 30,
            "2147483647",
            Integer.MAX_VALUE)
        .forEach(
            (text, rate) ->
                Check.equal(
                    rate.longValue(), statusAfterStart("rate=" + text).number("rate"), text));
  }

  @Case
  static void caseSpacesCommasAndQuotesDoNotMatter() {
    for (String options :
        List.of(
            "rate=4k depth=9 threads=true",
            "RATE=4K Depth=9 THREADS=True",
            "rate=4k,depth=9,threads",
            "  rate=4k,  depth=9 ,\tthreads=true  ",
            "rate=4k depth=9 threads=true\r",
            "rate=\"4k\" depth='9' threads")) {
      Fields status = statusAfterStart(options);
      Check.equal(4096, status.number("rate"), options);
      Check.equal(9, status.number("depth"), options);
      Check.equal("true", status.text("threads"), options);
    }
  }

  @Case
  static void everyUnitOfTimeIsRead() {
    for (String hour : List.of("3600000ms", "3600s", "60m", "1H", "0.04d")) {
      Check.equal("delayed", statusAfterStart("delay=" + hour).text("state"), hour);
    }
    Check.equal("running", statusAfterStart("delay=0").text("state"), "no delay");
  }

  @Case
  static void badSizesAreRefused() {
    checkStartRefuses("rate", "", "-1", "k", "fast", "1x", "1kk", "1.2.3k", "1e3", "nan", "inf");
    checkStartRefuses("rate", "2g", "99999999999999999999999", "18014398509481985k", "４k");
  }

  @Case
  static void smallRateIsNeverTakenForZero() {
    checkStartRefuses("rate", "0.4", "0.0001k", "0,5m");
  }

  @Case
  static void badCountsAreRefused() {
    checkStartRefuses("depth", "", "0", "-1", "1025", "1.5", "deep", "4294967297");
    checkStartRefuses("keep", "", "0", "-1", "many");
  }

  @Case
  static void badTimesAreRefused() {
    for (String key : List.of("delay", "duration", "interval")) {
      checkStartRefuses(key, "", "10", "-1s", "s", "1y", "soon", "99999999999999999999d");
    }
    checkStartRefuses("interval", "1ms");
  }

  @Case
  static void badBooleansAreRefused() {
    for (String key : List.of("threads", "exitgc", "paths", "jit")) {
      checkStartRefuses(key, "", "maybe", "truer");
    }
  }

  @Case
  static void badFilePatternsAreRefused() {
    checkStartRefuses("file", "", "-", "heap-%q.pb.gz", "100%");
    checkRefused(() -> Commands.start("file='open"), IllegalArgumentException.class, "quote");
  }

  @Case
  static void unknownAndRepeatedOptionsAreRefused() {
    checkStartRefuses("rat", "1k");
    checkStartRefuses("gc", "true");
    checkStartRefuses("rate", "1k rate=2k");
    checkRefused(() -> Commands.start("rate"), IllegalArgumentException.class, "rate");
  }

  @Case
  static void otherCommandsRefuseBadOptionsAndDoNothing() {
    try (Recording recording = Recording.start("")) {
      checkBadValues(recording::dump, "gc", "perhaps");
      checkBadValues(recording::dump, "pathslimit", "5", "-1s");
      checkBadValues(recording::dump, "rate", "1k");
      checkBadValues(option -> Commands.stop("name=test " + option), "file", "x.pb.gz");
      checkBadValues(option -> Commands.close("name=test " + option), "file", "x.pb.gz");
      Check.equal("running", recording.status().text("state"), "state");
    }
  }

  @Case
  static void namesStayText() {
    for (String name : List.of("two words", "a,b=c", "%s%n%p", "記録", "leak🔥")) {
      try (Recording recording = Recording.start("\"" + name + "\"", "")) {
        Check.equal(List.of(name), Commands.status().names(), "names");
        Check.equal(name, recording.peek().comments().text("recording_name"), "comment");
      }
    }
    checkBadValues(Commands::start, "name", "", "x".repeat(10_000));
    checkRefused(() -> Commands.start("name=jvmti-1"), IllegalArgumentException.class, "jvmti-");
  }

  @Case
  static void randomOptionsStartARecordingOrAreRefused() {
    List<String> pieces =
        List.of("rate depth delay keep threads = = = , \" ' 0 1 . 9 k s - % é true".split(" ", -1));
    Random random = new Random(3);
    for (int i = 0; i < 2000; i++) {
      StringBuilder options = new StringBuilder();
      for (int n = random.nextInt(7); n >= 0; n--) {
        options.append(pieces.get(random.nextInt(pieces.size())));
      }
      try {
        Recording.start(options.toString()).close();
      } catch (Commands.Refused e) {
        Check.that(e.getCause() instanceof IllegalArgumentException, options + " gave " + e);
      }
    }
    Check.equal(List.of(), Commands.status().names(), "recordings");
  }
}
