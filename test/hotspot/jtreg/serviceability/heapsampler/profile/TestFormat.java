// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Frames, labels and comments of a profile
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xms256m -Xmx256m -XX:MetaspaceSize=128m TestFormat
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Fields;
import heapsampler.Frame;
import heapsampler.Generated;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

public class TestFormat {
  private static final int SIZE = 256;
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES);

  static Object kept;
  private static List<StackWalker.StackFrame> walked;

  public static void main(String[] args) throws Exception {
    Cases.run(TestFormat.class, args);
  }

  private static Profile profileOf(String options, Runnable work) {
    try (Recording recording = Recording.of("rate=0 " + options, work)) {
      return recording.peek();
    }
  }

  private static Rows history(Rows rows) {
    return rows.having(ALLOC_OBJECTS);
  }

  private static void runInThread(Thread thread) {
    thread.start();
    Check.eventually(() -> !thread.isAlive(), "the end of " + thread);
  }

  private static void recurse(int depth) {
    if (depth == 0) {
      Allocate.garbage(1, SIZE);
    } else {
      recurse(depth - 1);
    }
  }

  private static void allocateAndWalk() {
    Allocate.sink = new long[walkFromCaller()];
  }

  private static int walkFromCaller() {
    walked = WALKER.walk(frames -> frames.skip(1).toList());
    return walked.size();
  }

  @Case
  static void stackIsThatOfAStackWalkerAtTheSamePlace() {
    Profile profile = profileOf("", () -> runInThread(new Thread(TestFormat::allocateAndWalk)));
    Row row = history(profile.rows().at("allocateAndWalk").ofClass("long[]")).only();
    Check.equal(
        walked.stream().map(TestFormat::place).toList(),
        row.stack().stream().map(frame -> frame.name() + ":" + frame.line()).toList(),
        "stack");
  }

  private static String place(StackWalker.StackFrame frame) {
    String type = frame.getClassName().replaceFirst("/0x.*", "");
    return type + "." + frame.getMethodName() + ":" + Math.max(frame.getLineNumber(), 0);
  }

  @Case
  static void functionHasNameDescriptorAndFile() {
    Profile profile = profileOf("", () -> new ArrayList<>().add(""));
    Rows arrays = profile.rows().at("ArrayList.grow").ofClass("java.lang.Object[]");
    Frame frame = arrays.list().getFirst().stack().getFirst();
    Check.equal("java.util.ArrayList.grow", frame.name(), "name");
    Check.equal(
        "java.util.ArrayList.grow(I)[Ljava/lang/Object;", frame.systemName(), "system name");
    Check.equal("java/util/ArrayList.java", frame.file(), "file");
  }

  private static void allocateEachKind() {
    Allocate.sink = new Object();
    Allocate.sink = new int[1];
    Allocate.sink = new boolean[1][];
    Allocate.sink = new String[1][];
    Allocate.sink = new Thread.State[1];
  }

  @Case
  static void classesAreNamedAsInJava() {
    allocateEachKind();
    Check.equal(
        Set.of(
            "java.lang.Object",
            "int[]",
            "boolean[][]",
            "java.lang.String[][]",
            "java.lang.Thread$State[]"),
        profileOf("", TestFormat::allocateEachKind).rows().at("allocateEachKind").labels("class"),
        "classes");
  }

  @Case
  static void namesInAnyScriptArriveIntact() {
    for (String name : List.of("Größe", "Утечка", "泄漏", "تسرب", "Leak🔥𝒳", "a b\"%s\n")) {
      Generated type = new Generated("pkg." + name, name);
      Profile profile =
          profileOf("threads=true", () -> runInThread(new Thread(type::newInstance, name)));
      Row row = history(profile.rows().ofClass("pkg." + name)).only();
      Frame frame = row.stack().getFirst();
      Check.equal("pkg." + name + "." + name, frame.name(), "method");
      Check.equal("pkg/" + Generated.SOURCE_FILE, frame.file(), "file");
      Check.equal(Generated.LINE, frame.line(), "line");
      Check.equal(name, row.label("thread"), "thread");
    }
  }

  @Case
  static void nulAndHalfASurrogatePairAreReplaced() {
    String name = "a\ud83d\0z";
    Profile profile =
        profileOf("threads=true", () -> runInThread(new Thread(() -> recurse(0), name)));
    Check.equal("a\ufffd\ufffdz", history(Allocate.rows(profile)).only().label("thread"), "name");
  }

  @Case
  static void lambdaClassesLoseTheirAddress() {
    int[] captured = {1};
    Profile profile = profileOf("", () -> Allocate.sink = (Supplier<int[]>) () -> captured);
    Check.that(!profile.rows().ofClass("TestFormat$$Lambda").isEmpty(), "no row for the lambda");
    for (Row row : profile.rows().list()) {
      Check.lacks(row.label("class") + row.stack(), "0x0");
    }
  }

  @Case
  static void hiddenClassesOfOneNameShareTheirNames() {
    Generated type = new Generated("Hidden", "make");
    Runnable work =
        () -> {
          try {
            for (int i = 0; i < 2; i++) {
              type.call(MethodHandles.lookup().defineHiddenClass(type.bytes(), true).lookupClass());
            }
          } catch (IllegalAccessException e) {
            throw new LinkageError("not defined", e);
          }
        };
    Check.equal(2, profileOf("", work).rows().ofClass("Hidden").sum(ALLOC_OBJECTS), "instances");
  }

  @Case
  static void eachLocationHasOneAddressOfItsOwnInEveryProfile() {
    Map<Long, Frame> byAddress = new HashMap<>();
    Map<String, Long> byPlace = new HashMap<>();
    for (String format : List.of("%s", "%s %<s %n", "%10s")) {
      Profile profile = profileOf("", () -> Allocate.sink = format.formatted(Instant.now()));
      for (Row row : profile.rows().list()) {
        for (Frame frame : row.stack()) {
          Check.that(frame.address() != 0, "no address");
          Check.equal(byAddress.computeIfAbsent(frame.address(), _ -> frame), frame, "location");
          String place = frame.systemName() + ":" + frame.line();
          long address = byPlace.computeIfAbsent(place, _ -> frame.address());
          Check.equal(address, frame.address(), place);
        }
      }
    }
    Check.atLeast(30, byAddress.size(), "locations");
  }

  private static List<String> stackAt(String options, int recursion) {
    Profile profile = profileOf(options, () -> runInThread(new Thread(() -> recurse(recursion))));
    return history(Allocate.rows(profile)).only().names();
  }

  @Case
  static void deeperStacksKeepTheirInnermostFrames() {
    List<String> whole = stackAt("", 5);
    Check.equal("java.lang.Thread.run", whole.getLast(), "root");
    Check.equal(whole, stackAt("depth=" + whole.size(), 5), "a stack as deep as the limit");
    for (int depth : new int[] {1, 4, whole.size() - 1}) {
      List<String> expected = new ArrayList<>(whole.subList(0, depth));
      expected.add("[truncated]");
      Check.equal(expected, stackAt("depth=" + depth, 5), "depth " + depth);
    }
    List<String> deep = stackAt("", 1500);
    Check.equal(1024, deep.indexOf("[truncated]"), "frames at the default depth");
    Check.equal(1025, deep.size(), "frames with the root");
  }

  @Case
  static void threadLabelsAppearOnlyWhenAskedFor() {
    for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      Thread thread = builder.name("worker").unstarted(() -> recurse(0));
      Row row = history(Allocate.rows(profileOf("threads", () -> runInThread(thread)))).only();
      Check.equal("worker", row.label("thread"), "thread");
      Check.equal(thread.threadId(), row.number("thread_id"), "thread_id");
    }
    Row row = history(Allocate.rows(profileOf("", () -> recurse(0)))).only();
    Check.equal(Map.of("class", "byte[]"), row.labels(), "labels");
    Check.equal(
        Map.of("bytes", new Row.Quantity(SIZE, "bytes"), "rate", new Row.Quantity(0, "bytes")),
        row.quantities(),
        "numeric labels");
  }

  @Case
  static void renamedThreadIsShownUnderEachName() {
    Runnable renaming =
        () -> {
          for (String name : List.of("request-1", "request-2")) {
            Thread.currentThread().setName(name);
            recurse(0);
          }
        };
    Profile profile = profileOf("threads", () -> runInThread(new Thread(renaming)));
    Check.equal(Set.of("request-1", "request-2"), Allocate.rows(profile).labels("thread"), "names");
  }

  @Case
  static void nearSizesShareARowThatShowsTheirMean() {
    Runnable work =
        () -> {
          for (int size : new int[] {1200, 1600, 100_000}) {
            Allocate.garbage(1, size);
          }
        };
    Rows rows = history(Allocate.rows(profileOf("", work)));
    Check.equal(Set.of(1400L, 100_000L), rows.numbers("bytes"), "sizes");
    Check.equal(102_800, rows.sum(ALLOC_SPACE), "bytes");
  }

  @Case
  static void rowsCarryTheRateBehindTheirWeight() {
    try (Recording recording = Recording.of("rate=3k", () -> Allocate.garbage(1000, 4096))) {
      Profile profile = recording.peek();
      Check.equal(3072, profile.period(), "period");
      Check.equal(Set.of(3072L), profile.rows().numbers("rate"), "rates");
    }
  }

  private static void checkBetween(Instant first, Instant last, Instant actual, String what) {
    Check.between(first.toEpochMilli() - 1, last.toEpochMilli() + 1, actual.toEpochMilli(), what);
  }

  @Case
  static void timesAreThoseOfTheStartAndTheDump() {
    Instant beforeStart = Instant.now();
    try (Recording recording = Recording.start("")) {
      Instant afterStart = Instant.now();
      Check.equal("none", recording.status().text("last_whole_heap_collection"), "collection");
      Profile profile = recording.dump();
      Instant afterDump = Instant.now();
      Fields comments = profile.comments();
      Instant start = Instant.parse(comments.text("recording_start"));
      Instant time = Instant.EPOCH.plusNanos(profile.timeNanos());
      Instant collection = Instant.parse(comments.text("last_whole_heap_collection"));
      checkBetween(beforeStart, afterStart, start, "start");
      checkBetween(afterStart, afterDump, time, "time");
      checkBetween(afterStart, time, collection, "last whole-heap collection");
      Duration error = Duration.between(start, time).minusNanos(profile.durationNanos());
      Check.atMost(10, error.abs().toMillis(), "error of the duration in milliseconds");
    }
  }

  @Case
  static void commentsDescribeRecordingAndJvm() {
    kept = Allocate.arrays(20, 400_000);
    try (Recording recording = Recording.of("", () -> {})) {
      Fields comments = recording.dump().comments();
      Check.equal(1, comments.number("heapsampler_format"), "format");
      Check.matches("[0-9a-f]{16}", comments.text("recording_id"));
      Check.that(comments.lines().containsAll(recording.status().lines()), "status in " + comments);
      Check.equal(ProcessHandle.current().pid(), comments.number("pid"), "pid");
      Check.contains(comments.text("jvm"), System.getProperty("java.vm.version"));
      Check.equal("dump", comments.text("trigger"), "trigger");
      Check.equal("done", comments.text("collection"), "collection");
      Check.equal(Runtime.getRuntime().maxMemory(), comments.number("heap_max"), "heap_max");
      long committed = comments.number("heap_committed");
      Check.between(8_000_000, committed, comments.number("heap_used"), "heap_used");
      Check.atLeast(8_000_000, comments.number("resident_size"), "resident_size");
      Check.matches("none|[1-9]\\d+", comments.text("container_limit"));
    }
    kept = null;
  }
}
