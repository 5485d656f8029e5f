// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The option event, and when a census recording writes
 * @requires vm.gc == "null"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm TestCensusRecording
 */

import static heapsampler.SampleType.INUSE_OBJECTS;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.Fields;
import heapsampler.Folder;
import heapsampler.GcChoice;
import heapsampler.Profile;
import heapsampler.Recording;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

public class TestCensusRecording {
  public static void main(String[] args) throws Exception {
    Cases.run(TestCensusRecording.class, args);
  }

  private static void checkRefused(Runnable command, String... words) {
    Commands.checkRefused(command, IllegalArgumentException.class, words);
  }

  @Case
  static void kindGivesTheNameAndTheFile() {
    Commands.start("event=Census");
    try (Recording recording = new Recording("census")) {
      Check.equal("census", recording.status().text("event"), "event");
      Check.equal("census-%p-%t.pb.gz", recording.status().text("file"), "file");
      Fields comments = recording.dump().comments();
      Check.equal(recording.status().text("recording_id"), comments.text("recording_id"), "id");
      Check.equal("not requested", comments.text("collection"), "collection");
      Check.equal("done", recording.dump("gc=true").comments().text("collection"), "collection");
    }
  }

  @Case
  static void commandNeedsNoRecordingAndNamesItsFile() {
    Path file = Path.of(Commands.census("").strip());
    Check.matches("census-\\d+-[-_\\d]+\\.pb\\.gz", file.getFileName().toString());
    Fields comments = Profile.read(file).comments();
    Check.equal("census", comments.text("trigger"), "trigger");
    Check.that(!comments.has("recording_id"), "a recording");
    try (Recording heap = Recording.start("")) {
      Fields later = heap.peek().comments();
      Check.equal(comments.text("jvm_id"), later.text("jvm_id"), "jvm_id");
      Check.atLeast(comments.number("uptime_millis"), later.number("uptime_millis"), "uptime");
    }
  }

  @Case
  static void severalKindsGetARecordingAndAFileEach() {
    Commands.start("event='census + heap' rate=1m file=out.pb.gz");
    try (Recording heap = new Recording("default");
        Recording census = new Recording("census")) {
      Check.equal("out.heap.pb.gz", heap.status().text("file"), "file");
      Check.equal(1 << 20, heap.status().number("rate"), "rate");
      Check.equal("out.census.pb.gz", census.status().text("file"), "file");
    }
  }

  @Case
  static void severalKindsStartTogetherOrNotAtAll() {
    Runnable both = () -> Commands.start("event=heap+census");
    try (Recording _ = Recording.start("census", "event=census")) {
      Commands.checkRefused(both, IllegalStateException.class, "\"census\" is already running");
      Check.equal(List.of("census"), Commands.status().names(), "recordings");
    }
    List<Recording> others =
        IntStream.range(0, 7).mapToObj(i -> Recording.start("r" + i, "")).toList();
    try {
      Commands.checkRefused(both, IllegalStateException.class, "7 recordings", "limit");
      Check.equal(7, Commands.status().names().size(), "recordings");
    } finally {
      others.forEach(Recording::close);
    }
  }

  @Case
  static void whatDoesNotApplyIsRefusedByName() {
    for (String key :
        List.of("rate=1k", "onlythread=1", "jit", "exitgc", "autogc", "checkpoints", "paths")) {
      checkRefused(
          () -> Commands.start("event=census " + key), key.split("=", -1)[0], "event=census");
    }
    for (String event : List.of("heat", "heap+", "+", "heap+census+x")) {
      checkRefused(() -> Commands.start("event=" + event), "event", "\"" + event + "\"");
    }
    checkRefused(() -> Commands.start("event=heap+census name=x"), "name", "several");
    checkRefused(() -> Commands.census("gc=true"), "\"gc\"", "file, pathslimit");
    try (Recording recording = Recording.start("event=census")) {
      checkRefused(() -> recording.dump("paths=true"), "paths", "event=census");
    }
    Check.equal(List.of(), Commands.status().names(), "recordings");
  }

  @Case
  static void dumpKeepsTheLimitAndTheDepthOfItsRecording() {
    try (Recording recording = Recording.start("event=census pathslimit=0 depth=2")) {
      Check.equal("incomplete: time limit", recording.dump().comments().text("paths"), "paths");
      Profile whole = recording.dump("pathslimit=10m");
      Check.equal("complete", whole.comments().text("paths"), "paths");
      whole.rows().list().forEach(row -> Check.atMost(3, row.stack().size(), "frames"));
      Check.that(!whole.rows().heldBy("[truncated]").isEmpty(), "no stack is truncated");
    }
  }

  @Case
  static void intervalWritesOnlyWhileTheRecordingRuns() {
    Folder folder = Folder.create();
    String every = " interval=50ms file=" + folder.resolve("%t");
    try (Recording _ = Recording.start("late", "event=census delay=1h" + every + ".late.pb.gz");
        Recording _ = Recording.start("now", "event=census" + every + ".pb.gz")) {
      Check.eventually(() -> folder.profileNames().size() >= 3, "three censuses");
    }
    Check.lacks(folder.names().toString(), "late");
    Fields comments = folder.profile(folder.profileNames().getFirst()).comments();
    Check.equal("interval", comments.text("trigger"), "trigger");
    Check.equal("complete", comments.text("paths"), "paths");
  }

  @Case
  static void flagWritesNoCensusAtExitAndTheLastOfANameCounts() {
    Folder folder = Folder.create();
    Child.java(
            folder.path(),
            "-XX:StartHeapSampling=event=heap+census,file=first.pb.gz",
            "-XX:StartHeapSampling=file=second.pb.gz",
            "-version")
        .succeeds();
    Check.equal(List.of("second.pb.gz"), folder.names(), "files");
  }

  public static final class Wide {
    static final Object[] HELD = new Object[400_000];

    public static void main(String[] args) {
      Arrays.setAll(HELD, _ -> new int[0]);
      try {
        String output = Commands.census("file=-");
        long objects =
            Profile.parseDump(output)
                .rows()
                .heldBy("TestCensusRecording$Wide.HELD")
                .sum(INUSE_OBJECTS);
        Check.that(
            objects == HELD.length + 1 || output.contains("ran out of native memory"),
            "silent loss");
        System.out.println(output.startsWith("Warning") ? "short" : "whole");
      } catch (Commands.Refused e) {
        Check.contains(e.getMessage(), "no native memory");
        System.out.println("refused");
      }
    }
  }

  private static String countWide(List<String> options) {
    List<String> arguments = new ArrayList<>(options);
    arguments.add(Wide.class.getName());
    return Child.java(Folder.create().path(), arguments.toArray(String[]::new))
        .succeeds()
        .lines()
        .toList()
        .getLast();
  }

  @Case
  static void worksWithACollectorThatFreesNothing() {
    Check.equal("whole", countWide(GcChoice.EPSILON.options()), "census");
  }

  @Case
  static void lackOfNativeMemoryIsReported() {
    for (String limit : List.of("1m", "4m", "7m")) {
      String malloc = "-XX:MallocLimit=serviceability:" + limit + ":oom";
      Check.matches(
          "short|refused",
          countWide(
              List.of(
                  "-XX:NativeMemoryTracking=summary",
                  "-XX:+UnlockDiagnosticVMOptions",
                  malloc,
                  "-Xlog:nmt=off")));
    }
  }
}
